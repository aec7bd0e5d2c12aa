//! Decides whether a matrix subsumes a clause: whether one of the matrix's own clauses has an instance
//! among the literals of that clause. The matrix is never multiplied out.
//!
//! A Skolemisation step names the witnesses of the matrix with new symbols, and does not say which is which.
//! An untrusted search infers those aliases, and the subsumption is then decided with them fixed.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use premsel_logic::typed::{Arena, Expr, FunctionId, Head, Holds, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::{Clause, Matrix, split_literal};
use super::matching::{Budget, Matcher, is_witness};

/// The search for aliases keeps at most this many ways to subsume one clause.
const MAX_ALTERNATIVES: usize = 16;
/// A literal with more candidates in a clause is matched at once, without a test for ambiguity.
const MAX_TESTED_CANDIDATES: usize = 32;

/// Defines a new symbol as `witness` on some of the symbol's arguments.
#[derive(Clone, PartialEq)]
pub struct Alias {
    witness: FunctionId,
    /// By parameter of the witness: the symbol's argument for it. `None` is one fixed element of its type.
    argument_indices: Vec<Option<usize>>,
}

type Aliases = FxHashMap<FunctionId, Alias>;

/// The subformulas that are still to be subsumed.
struct Agenda<'a> {
    formulas: &'a [Expr],
    next: Option<&'a Agenda<'a>>,
}

struct Search<'a> {
    matrix: &'a Matrix,
    clause: &'a Clause,
    matcher: Matcher<'a>,
    aliases: &'a Aliases,
    /// The literals that had several matches. They wait until the others have bound their variables.
    postponed: Vec<Expr>,
    is_postponing: bool,
    /// Whether to leave out those without a witness, whose match would be a guess. That is only for
    /// inference.
    skips_ambiguous: bool,
    /// The index after that of the last matched literal. Provers mostly keep the order of literals.
    next_literal: usize,
    /// Called with each match of a whole clause. It must compare the witnesses.
    accept: &'a mut dyn FnMut(&mut Matcher) -> ControlFlow<()>,
}

impl Search<'_> {
    fn continue_with(&mut self, agenda: Option<&Agenda>) -> ControlFlow<()> {
        match agenda {
            None if self.is_postponing && !self.postponed.is_empty() => self.subsume_postponed(),
            None => (self.accept)(&mut self.matcher),
            Some(Agenda { formulas: [], next }) => self.continue_with(*next),
            Some(Agenda { formulas: [first, formulas @ ..], next }) => {
                deeper(|| self.subsume(*first, Some(&Agenda { formulas, next: *next })))
            }
        }
    }

    fn subsume_postponed(&mut self) -> ControlFlow<()> {
        let (arena, checkpoint) = (self.matcher.arena, self.matcher.get_checkpoint());
        let has_witness =
            |&literal: &Expr| arena.parts(literal, Holds::empty()).any(|part| is_witness(arena, part));
        let mut literals = self.postponed.clone();
        _ = self.matcher.budget.consume(literals.len());
        literals.retain(|literal| !self.skips_ambiguous || has_witness(literal));
        literals.sort_by_key(|&literal| Reverse(arena.size(literal)));
        self.is_postponing = false;
        let mut flow = ControlFlow::Continue(());
        if match_witnesses(&mut self.matcher, |symbol| self.aliases.get(&symbol), false) {
            flow = self.continue_with(Some(&Agenda { formulas: &literals, next: None }));
        }
        self.is_postponing = true;
        self.matcher.roll_back(checkpoint);
        flow
    }

    /// Tries each way to subsume `formula` and then `agenda`, until `accept` or the budget ends the search.
    fn subsume(&mut self, formula: Expr, agenda: Option<&Agenda>) -> ControlFlow<()> {
        if self.matcher.budget.consume(1).is_none() {
            return ControlFlow::Break(());
        }
        let (arena, clause) = (self.matcher.arena, self.clause);
        let operands = arena.operands(formula);
        match arena.head(formula) {
            Head::Or | Head::False => self.continue_with(Some(&Agenda { formulas: operands, next: agenda })),
            Head::And | Head::True => {
                let index = self.matrix.conjunct_indices.get(&formula);
                let Some(index) = index.filter(|_| clause.postings.len() < 16 * operands.len()) else {
                    return operands.iter().try_for_each(|&operand| deeper(|| self.subsume(operand, agenda)));
                };
                // The rarest keys first, since they are the likeliest to be the clause's own.
                let mut candidates: Vec<_> =
                    clause.postings.keys().filter_map(|key| index.get(key)).collect();
                candidates.sort_unstable_by_key(|indices| (indices.len(), indices[0]));
                _ = self.matcher.budget.consume(clause.postings.len() / 16);
                let mut visited = FxHashSet::default();
                let mut indices = candidates.into_iter().flatten().filter(|&&index| visited.insert(index));
                indices.try_for_each(|&index| deeper(|| self.subsume(operands[index], agenda)))
            }
            _ => self.subsume_literal(formula, agenda),
        }
    }

    /// Matches `literal` with the clause's literal `index`. With `is_flipped`, they must be equations.
    fn match_literal(&mut self, literal: Expr, index: usize, is_flipped: bool) -> bool {
        let arena = self.matcher.arena;
        let (is_positive, pattern) = split_literal(arena, literal);
        let (target_sign, target) = split_literal(arena, self.clause.literals[index]);
        if target_sign != is_positive {
            return false;
        }
        if !is_flipped {
            return self.matcher.match_expr(pattern, target);
        }
        let mut sides = arena.operands(pattern).iter().zip(arena.operands(target).iter().rev());
        [pattern, target].map(|atom| arena.head(atom)) == [Head::Equal; 2]
            && sides.all(|(&pattern, &target)| self.matcher.match_expr(pattern, target))
    }

    fn subsume_literal(&mut self, literal: Expr, agenda: Option<&Agenda>) -> ControlFlow<()> {
        let (clause, checkpoint) = (self.clause, self.matcher.get_checkpoint());
        let indices =
            clause.postings.get(&self.matrix.literal_keys[&literal]).map_or(&[][..], |indices| indices);
        let (earlier, later) = indices.split_at(indices.partition_point(|&index| index < self.next_literal));
        let candidates = later.iter().chain(earlier).flat_map(|&index| [(index, false), (index, true)]);
        if self.is_postponing && indices.len() <= MAX_TESTED_CANDIDATES {
            let is_match = |&(index, is_flipped): &(usize, bool)| {
                let is_match = self.match_literal(literal, index, is_flipped);
                self.matcher.roll_back(checkpoint);
                is_match
            };
            if candidates.clone().filter(is_match).nth(1).is_some() {
                self.postponed.push(literal);
                let flow = self.continue_with(agenda);
                self.postponed.pop();
                return flow;
            }
        }
        for (index, is_flipped) in candidates {
            if self.matcher.budget.consume(1).is_none() {
                return ControlFlow::Break(());
            }
            if self.match_literal(literal, index, is_flipped) {
                self.next_literal = index + 1;
                self.continue_with(agenda)?;
                // A match that binds nothing is at least as good as any other.
                if self.matcher.get_checkpoint() == checkpoint {
                    break;
                }
            }
            self.matcher.roll_back(checkpoint);
        }
        ControlFlow::Continue(())
    }
}

/// Tests clauses against one matrix.
pub struct Subsumer<'a> {
    pub arena: &'a Arena,
    pub matrix: &'a Matrix,
    /// The symbols that may become aliases of witnesses. They must be uninterpreted, and not in the matrix.
    pub new_functions: &'a FxHashSet<FunctionId>,
}

impl Subsumer<'_> {
    /// Whether one interpretation of the new functions makes each of `clauses` follow from the matrix.
    pub fn subsumes_all(&self, clauses: &[Clause]) -> bool {
        let is_solution = |aliases: Aliases| clauses.iter().all(|clause| self.subsumes(clause, &aliases));
        if self.new_functions.is_empty() {
            return is_solution(Aliases::default());
        }
        [true, false]
            .into_iter()
            .any(|starts_loosely| self.infer_aliases(clauses, starts_loosely).is_some_and(is_solution))
    }

    fn search(
        &self,
        clause: &Clause,
        aliases: &Aliases,
        skips_ambiguous: bool,
        accept: &mut dyn FnMut(&mut Matcher) -> ControlFlow<()>,
    ) {
        let (matrix, mut matcher) = (self.matrix, Matcher::new(self.arena, clause.size));
        matcher.skolem_symbols = Some(self.new_functions);
        let (postponed, is_postponing, next_literal) = (Vec::new(), true, 0);
        let mut search = Search {
            matrix,
            clause,
            matcher,
            aliases,
            postponed,
            is_postponing,
            skips_ambiguous,
            next_literal,
            accept,
        };
        _ = search.subsume(matrix.root, None);
    }

    fn subsumes(&self, clause: &Clause, aliases: &Aliases) -> bool {
        let mut is_subsumed = false;
        self.search(clause, aliases, false, &mut |matcher| {
            let checkpoint = matcher.get_checkpoint();
            is_subsumed = match_witnesses(matcher, |symbol| aliases.get(&symbol), true);
            matcher.roll_back(checkpoint);
            if is_subsumed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        is_subsumed
    }

    /// With `starts_loosely`, it first takes only what unambiguous literals show.
    fn infer_aliases(&self, clauses: &[Clause], starts_loosely: bool) -> Option<Aliases> {
        let mut budget = Budget::for_size(clauses.iter().map(|clause| clause.size).sum());
        let mut aliases = Aliases::default();
        for skips_ambiguous in [starts_loosely, false] {
            // An argument can show only once another symbol's have.
            let mut previous = None;
            while previous.replace(aliases.clone()).as_ref() != Some(&aliases) {
                aliases =
                    self.extend_aliases(clauses.iter().collect(), aliases, skips_ambiguous, &mut budget)?;
            }
        }
        Some(aliases)
    }

    /// The changes to `aliases` with which `clause` is subsumed. If it needs none, that is the only one.
    fn list_alternatives(&self, clause: &Clause, aliases: &Aliases, skips_ambiguous: bool) -> Vec<Aliases> {
        let mut alternatives: Vec<Aliases> = Vec::new();
        self.search(clause, aliases, skips_ambiguous, &mut |matcher| {
            let checkpoint = matcher.get_checkpoint();
            let changes = propose_changes(matcher, aliases);
            matcher.roll_back(checkpoint);
            let needs_no_change = changes.as_ref().is_some_and(Aliases::is_empty);
            if needs_no_change {
                alternatives.clear();
            }
            alternatives.extend(changes.filter(|changes| !alternatives.contains(changes)));
            let is_finished = needs_no_change || alternatives.len() == MAX_ALTERNATIVES;
            if is_finished { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        alternatives
    }

    /// Extends `aliases` so that each of `clauses` is subsumed. It guesses only when no clause leaves one
    /// choice.
    fn extend_aliases(
        &self,
        mut clauses: Vec<&Clause>,
        mut aliases: Aliases,
        skips_ambiguous: bool,
        budget: &mut Budget,
    ) -> Option<Aliases> {
        loop {
            let (clause_count, mut undecided) = (clauses.len(), Vec::new());
            for clause in clauses {
                budget.consume(1 + clause.size / 4)?;
                let mut alternatives = self.list_alternatives(clause, &aliases, skips_ambiguous);
                match alternatives.len() {
                    0 | 1 => aliases.extend(alternatives.pop()?),
                    _ => undecided.push((clause, alternatives)),
                }
            }
            clauses = undecided.iter().map(|&(clause, _)| clause).collect();
            let Some((_, alternatives)) =
                undecided.into_iter().min_by_key(|(_, alternatives)| alternatives.len())
            else {
                return Some(aliases);
            };
            if clauses.len() == clause_count {
                return alternatives.into_iter().find_map(|changes| {
                    budget.consume(1 + aliases.len())?;
                    let aliases = aliases.clone().into_iter().chain(changes).collect();
                    deeper(|| self.extend_aliases(clauses.clone(), aliases, skips_ambiguous, budget))
                });
            }
        }
    }
}

fn get_function(arena: &Arena, call: Expr) -> FunctionId {
    let Head::Call(function, _) = arena.head(call) else { unreachable!("the matcher pairs only calls") };
    function
}

/// Matches the arguments of each witness with those of the Skolem term that it was paired with. Unless
/// `is_final`, a symbol with no alias and a parameter with no argument yet are skipped.
fn match_witnesses<'a>(
    matcher: &mut Matcher,
    get_alias: impl Fn(FunctionId) -> Option<&'a Alias>,
    is_final: bool,
) -> bool {
    let arena = matcher.arena;
    matcher.list_witness_pairs().into_iter().all(|(witness, term)| {
        let Some(alias) = get_alias(get_function(arena, term)) else { return !is_final };
        let mut parameters = arena.operands(witness).iter().zip(&alias.argument_indices);
        alias.witness == get_function(arena, witness)
            && parameters.all(|(&parameter, index)| match index {
                Some(index) => matcher.match_expr(parameter, arena.operands(term)[*index]),
                // No clause has the matrix's own variable, so it serves as the fixed element.
                None => !is_final || matcher.match_expr(parameter, parameter),
            })
    })
}

/// The aliases that are new or more complete than in `aliases`, if the match in `matcher` agrees with any.
fn propose_changes(matcher: &mut Matcher, aliases: &Aliases) -> Option<Aliases> {
    let (arena, pairs, mut changes) = (matcher.arena, matcher.list_witness_pairs(), Aliases::default());
    for &(witness, term) in &pairs {
        let argument_indices = vec![None; arena.operands(witness).len()];
        let (symbol, witness) = (get_function(arena, term), get_function(arena, witness));
        changes
            .entry(symbol)
            .or_insert_with(|| aliases.get(&symbol).cloned().unwrap_or(Alias { witness, argument_indices }));
    }
    if !match_witnesses(matcher, |symbol| changes.get(&symbol), false) {
        return None;
    }
    for (witness, term) in pairs {
        let alias = changes.get_mut(&get_function(arena, term))?;
        for (parameter, index) in arena.operands(witness).iter().zip(&mut alias.argument_indices) {
            if let (None, Some(value)) = (&index, matcher.bindings.get(parameter)) {
                *index = Some(arena.operands(term).iter().position(|argument| argument == value)?);
            }
        }
    }
    changes.retain(|symbol, alias| aliases.get(symbol) != Some(alias));
    match_witnesses(matcher, |symbol| changes.get(&symbol).or(aliases.get(&symbol)), false).then_some(changes)
}
