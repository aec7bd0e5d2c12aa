//! One-way matching of typed expressions, up to the names of bound variables.

use premsel_logic::typed::{Arena, Expr, FunctionId, Head, Holds, Meaning, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

/// Counts work, so that a check that would take more than linear time fails instead.
pub struct Budget(usize);

impl Budget {
    /// The work that is allowed for formulas of this total `size`.
    pub fn for_size(size: usize) -> Self {
        Self(size.saturating_mul(64).saturating_add(1 << 17))
    }

    pub fn consume(&mut self, work: usize) -> Option<()> {
        let remaining = self.0.checked_sub(work);
        self.0 = remaining.unwrap_or(0);
        remaining.map(drop)
    }
}

/// Whether `term` is a witness: the validator's own Skolem term for an existential variable.
pub fn is_witness(arena: &Arena, term: Expr) -> bool {
    matches!(arena.head(term), Head::Call(function, _) if arena.function(function).meaning == Meaning::Helper)
}

/// Binds the free variables of patterns to parts of targets. The variables of a target are constants.
pub struct Matcher<'a> {
    pub arena: &'a Arena,
    pub budget: Budget,
    pub bindings: FxHashMap<Expr, Expr>,
    /// The functions that a witness may be paired with. The caller must then compare their arguments.
    pub skolem_symbols: Option<&'a FxHashSet<FunctionId>>,
    /// Each variable that was bound and each witness that was paired, with its target.
    trail: Vec<(Expr, Expr)>,
    /// The open binders: by variable of the pattern, that of the target.
    renaming: FxHashMap<Expr, Expr>,
    open_target_variables: FxHashSet<Expr>,
}

impl<'a> Matcher<'a> {
    pub fn new(arena: &'a Arena, size: usize) -> Self {
        let (bindings, skolem_symbols, trail, renaming, open_target_variables) = Default::default();
        let budget = Budget::for_size(size);
        Self { arena, budget, bindings, skolem_symbols, trail, renaming, open_target_variables }
    }

    pub fn get_checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize) {
        self.trail.drain(checkpoint..).for_each(|(pattern, _)| _ = self.bindings.remove(&pattern));
    }

    /// Each witness of the patterns so far, with the Skolem term that it was paired with.
    pub fn list_witness_pairs(&mut self) -> Vec<(Expr, Expr)> {
        _ = self.budget.consume(self.trail.len());
        self.trail.iter().copied().filter(|&(pattern, _)| !self.arena.is_variable(pattern)).collect()
    }

    /// After a failure some variables may be bound; the caller rolls them back.
    pub fn match_expr(&mut self, pattern: Expr, target: Expr) -> bool {
        self.compare(pattern, target, false)
    }

    /// Whether the two are the same but for the names of their bound variables.
    pub fn are_equal(&mut self, left: Expr, right: Expr) -> bool {
        let outer = (std::mem::take(&mut self.renaming), std::mem::take(&mut self.open_target_variables));
        let are_equal = left == right || self.compare(left, right, true);
        (self.renaming, self.open_target_variables) = outer;
        are_equal
    }

    /// With `is_rigid`, a free variable of `pattern` matches only itself.
    fn compare(&mut self, pattern: Expr, target: Expr, is_rigid: bool) -> bool {
        let arena = self.arena;
        if self.budget.consume(1).is_none() || arena.type_of(pattern) != arena.type_of(target) {
            return false;
        }
        let head = arena.head(pattern);
        if let Head::Variable(_) = head {
            return self.compare_variable(pattern, target, is_rigid);
        }
        if is_witness(arena, pattern) && !is_rigid {
            return self.pair_witness(pattern, target);
        }
        let (patterns, targets) = (arena.operands(pattern), arena.operands(target));
        if head != arena.head(target) || patterns.len() != targets.len() {
            return false;
        }
        let bound_count = head.bound(patterns.len());
        let (mut opened_count, mut is_match) = (0, true);
        // A variable that is bound again within its own scope is refused.
        for (&variable, &image) in patterns.iter().zip(targets).take(bound_count) {
            is_match = !self.renaming.contains_key(&variable) && self.open_target_variables.insert(image);
            if !is_match {
                break;
            }
            self.renaming.insert(variable, image);
            opened_count += 1;
        }
        let mut pairs = patterns.iter().zip(targets);
        is_match =
            is_match && pairs.all(|(&pattern, &target)| deeper(|| self.compare(pattern, target, is_rigid)));
        for (variable, image) in patterns.iter().zip(targets).take(opened_count) {
            self.renaming.remove(variable);
            self.open_target_variables.remove(image);
        }
        is_match
    }

    fn pair_witness(&mut self, witness: Expr, target: Expr) -> bool {
        let get_full_call = |term| match self.arena.head(term) {
            Head::Call(function, _)
                if self.arena.function(function).arity == self.arena.operands(term).len() =>
            {
                Some(function)
            }
            _ => None,
        };
        let is_skolem_symbol =
            |function| self.skolem_symbols.is_some_and(|symbols| symbols.contains(&function));
        let is_paired = get_full_call(witness).is_some()
            && get_full_call(target).is_some_and(is_skolem_symbol)
            && !self.has_open_variable(target);
        self.trail.extend(is_paired.then_some((witness, target)));
        is_paired
    }

    fn compare_variable(&mut self, variable: Expr, target: Expr, is_rigid: bool) -> bool {
        if let Some(&image) = self.renaming.get(&variable) {
            return image == target;
        }
        if self.has_open_variable(target) {
            return false;
        }
        if is_rigid {
            return variable == target;
        }
        if let Some(&value) = self.bindings.get(&variable) {
            return self.are_equal(value, target);
        }
        self.bindings.insert(variable, target);
        self.trail.push((variable, target));
        true
    }

    /// A free variable cannot stand for a term with a variable that is bound around it.
    fn has_open_variable(&mut self, target: Expr) -> bool {
        !self.open_target_variables.is_empty()
            && (self.budget.consume(self.arena.size(target)).is_none()
                || self
                    .arena
                    .parts(target, Holds::VARIABLE)
                    .any(|part| self.open_target_variables.contains(&part)))
    }
}

/// Whether `left` and `right` are the same but for the names of their bound variables.
pub fn are_alpha_equivalent(arena: &Arena, left: Expr, right: Expr) -> bool {
    arena.size(left) == arena.size(right) && Matcher::new(arena, arena.size(left)).are_equal(left, right)
}

/// The values of the free variables of `pattern` that make it `target`.
pub fn find_match(arena: &Arena, pattern: Expr, target: Expr) -> Option<FxHashMap<Expr, Expr>> {
    let mut matcher = Matcher::new(arena, arena.size(target));
    matcher.match_expr(pattern, target).then_some(matcher.bindings)
}
