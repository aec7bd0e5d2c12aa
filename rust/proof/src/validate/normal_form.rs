//! Negation normal form (NNF): conjunctions, disjunctions and quantifiers over literals.
//!
//! Each function returns a formula that is equivalent to its input, given the definitions in use.

use premsel_logic::typed::{Arena, Expr, Head, Substitution, Type, deeper};
use rustc_hash::FxHashMap;

use super::matching::{Budget, are_alpha_equivalent, find_match};
use super::shapes::ShapeHashes;

/// The step `step` makes `pattern` equivalent to `replacement`, for all values of their free variables.
#[derive(Clone, Copy)]
pub struct Rewrite {
    pub step: usize,
    pub pattern: Expr,
    pub replacement: Expr,
}

/// By the shape hash of their patterns.
pub type Rewrites = FxHashMap<u64, Vec<Rewrite>>;

pub struct Normalizer<'a> {
    pub arena: &'a mut Arena,
    pub shapes: &'a mut ShapeHashes,
    pub budget: Budget,
    /// Whether the definition at a step may be used.
    pub is_allowed: &'a dyn Fn(usize) -> bool,
}

/// The variables and the body of a quantifier. One over types counts as an atom.
pub fn get_quantifier(arena: &Arena, formula: Expr) -> Option<(&[Expr], Expr)> {
    let (Head::Forall | Head::Exists, [variables @ .., body]) =
        (arena.head(formula), arena.operands(formula))
    else {
        return None;
    };
    variables.iter().all(|&variable| arena.type_of(variable) != Type::KIND).then_some((variables, *body))
}

/// A conjunction or a disjunction, without operands that are `$true` or `$false`.
pub fn make_junction(arena: &mut Arena, junction: Head, mut operands: Vec<Expr>) -> Expr {
    let (neutral, absorbing) =
        if junction == Head::And { (Head::True, Head::False) } else { (Head::False, Head::True) };
    operands.retain(|&operand| arena.head(operand) != neutral);
    let constant = operands.iter().copied().find(|&operand| arena.head(operand) == absorbing);
    constant.unwrap_or_else(|| arena.make(junction, &operands))
}

/// Merges nested conjunctions, disjunctions and quantifiers of one kind.
pub fn flatten(arena: &mut Arena, formula: Expr) -> Expr {
    let head = arena.head(formula);
    if get_quantifier(arena, formula).is_some() {
        let (mut variables, mut body) = (Vec::new(), formula);
        while let Some((inner_variables, inner_body)) =
            get_quantifier(arena, body).filter(|_| arena.head(body) == head)
        {
            variables.extend(inner_variables);
            body = inner_body;
        }
        let body = deeper(|| flatten(arena, body));
        return arena.bind(head, &variables, body);
    }
    if !matches!(head, Head::And | Head::Or) {
        return formula;
    }
    let (mut pending, mut operands) = (vec![formula], Vec::new());
    while let Some(operand) = pending.pop() {
        if arena.head(operand) == head {
            pending.extend(arena.operands(operand).iter().rev());
        } else {
            operands.push(deeper(|| flatten(arena, operand)));
        }
    }
    arena.make(head, &operands)
}

/// Orders the operands of each conjunction and disjunction of the NNF `formula` by their shapes.
pub fn sort_operands(arena: &mut Arena, shapes: &mut ShapeHashes, formula: Expr) -> Expr {
    let (head, mut operands) = arena.open(formula);
    let is_junction = matches!(head, Head::And | Head::Or);
    if !is_junction && get_quantifier(arena, formula).is_none() {
        return formula;
    }
    operands.iter_mut().for_each(|operand| *operand = deeper(|| sort_operands(arena, shapes, *operand)));
    if is_junction {
        operands.sort_by_cached_key(|&operand| shapes.get(arena, operand));
    }
    arena.rebuild(formula, &operands)
}

impl Normalizer<'_> {
    /// The NNF of `formula`, or of its negation unless `is_positive`. Each atom and each existential
    /// subformula is replaced as `rewrites` say.
    pub fn normalize(&mut self, formula: Expr, is_positive: bool, rewrites: &Rewrites) -> Option<Expr> {
        self.budget.consume(1)?;
        let (head, operands) = self.arena.open(formula);
        let (conjunction, disjunction) =
            if is_positive { (Head::And, Head::Or) } else { (Head::Or, Head::And) };
        let normalize_junction = |this: &mut Self, junction, operands: &[(Expr, bool)]| {
            let normalize_operand = |&(operand, is_positive): &(Expr, bool)| {
                deeper(|| this.normalize(operand, is_positive, rewrites))
            };
            let operands = operands.iter().map(normalize_operand).collect::<Option<_>>()?;
            Some(make_junction(this.arena, junction, operands))
        };
        let with_polarity =
            |formulas: &[Expr]| formulas.iter().map(|&part| (part, is_positive)).collect::<Vec<_>>();
        match (head, &operands[..]) {
            (Head::Not, &[operand]) => deeper(|| self.normalize(operand, !is_positive, rewrites)),
            (Head::And | Head::True, _) => normalize_junction(self, conjunction, &with_polarity(&operands)),
            (Head::Or | Head::False, _) => normalize_junction(self, disjunction, &with_polarity(&operands)),
            (Head::Implies, &[left, right]) => {
                normalize_junction(self, disjunction, &[(left, !is_positive), (right, is_positive)])
            }
            (Head::Iff, &[left, right]) => {
                let forward = normalize_junction(self, Head::Or, &[(left, false), (right, is_positive)])?;
                let backward = normalize_junction(self, Head::Or, &[(right, !is_positive), (left, true)])?;
                Some(make_junction(self.arena, Head::And, vec![forward, backward]))
            }
            (Head::Equal, &[left, right]) if are_alpha_equivalent(self.arena, left, right) => {
                Some(self.arena.truth(is_positive))
            }
            (_, [variables @ .., body]) if get_quantifier(self.arena, formula).is_some() => {
                let is_universal = (head == Head::Forall) == is_positive;
                let instances =
                    if is_universal { Vec::new() } else { self.apply_rewrites(formula, rewrites)? };
                if !instances.is_empty() {
                    return normalize_junction(self, Head::And, &with_polarity(&instances));
                }
                let body = deeper(|| self.normalize(*body, is_positive, rewrites))?;
                if matches!(self.arena.head(body), Head::True | Head::False) {
                    return Some(body);
                }
                Some(self.arena.bind(if is_universal { Head::Forall } else { Head::Exists }, variables, body))
            }
            _ => {
                self.budget.consume(self.arena.size(formula))?;
                if let Some(&body) = self.apply_rewrites(formula, rewrites)?.first() {
                    return deeper(|| self.normalize(body, is_positive, rewrites));
                }
                Some(if is_positive { formula } else { self.arena.not(formula) })
            }
        }
    }

    /// What the allowed `rewrites` replace `formula` with.
    fn apply_rewrites(&mut self, formula: Expr, rewrites: &Rewrites) -> Option<Vec<Expr>> {
        let mut replacements = Vec::new();
        for rewrite in rewrites.get(&self.shapes.get(self.arena, formula)).into_iter().flatten() {
            self.budget.consume(1)?;
            if (self.is_allowed)(rewrite.step)
                && let Some(terms) = find_match(self.arena, rewrite.pattern, formula)
            {
                let mut substitution = Substitution { terms, ..Substitution::default() };
                replacements.push(self.arena.substitute(rewrite.replacement, &mut substitution));
                self.budget.consume(self.arena.size(formula) / 8)?;
            }
        }
        Some(replacements)
    }

    /// Conjoins each subformula of the NNF `formula` with the literals that `names` define to mean it.
    pub fn attach_names(&mut self, formula: Expr, names: &Rewrites, only_quantified: bool) -> Option<Expr> {
        self.budget.consume(1)?;
        if names.is_empty() {
            return Some(formula);
        }
        let (head, mut operands) = self.arena.open(formula);
        let subformulas = match head {
            Head::And | Head::Or => &mut operands[..],
            _ if get_quantifier(self.arena, formula).is_some() => std::slice::from_mut(operands.last_mut()?),
            _ => return Some(formula),
        };
        for subformula in subformulas {
            *subformula = deeper(|| self.attach_names(*subformula, names, only_quantified))?;
        }
        let is_skipped = only_quantified && matches!(head, Head::And | Head::Or);
        let mut conjuncts = if is_skipped { Vec::new() } else { self.apply_rewrites(formula, names)? };
        conjuncts.push(self.arena.rebuild(formula, &operands));
        Some(self.arena.make(Head::And, &conjuncts))
    }
}
