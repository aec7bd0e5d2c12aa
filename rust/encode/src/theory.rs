//! What the passes work on: formulas that are all asserted, so that a proof is a contradiction.

use premsel_logic::typed::{
    Arena, Expr, Former, Function, FunctionId, Head, Holds, Meaning, Type, Types, deeper,
};
use premsel_problem::{Checker, Excerpt, Result};
use rustc_hash::FxHashMap;

/// A pass may make this many nodes for each symbol of a formula, and this many more. Real formulas stay
/// far below it. It keeps lowering linear where a construction is not.
const WORK_PER_SYMBOL: usize = 64;
const SPARE_WORK: usize = 1 << 16;

/// A statement of the excerpt, by its place among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Premise(u32),
    Hypothesis(u32),
    NegatedConjecture(u32),
    /// The denial of all conjectures together.
    Conjecture,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Stated(Source),
    /// A pass added it. It is true whatever the statements say, but is there only because of those
    /// that it rests on. So a proof that uses it needs them to be found again.
    Helper {
        purpose: &'static str,
        rests_on: Vec<Source>,
    },
}

impl Origin {
    pub fn sources(&self) -> &[Source] {
        match self {
            Self::Stated(source) => std::slice::from_ref(source),
            Self::Helper { rests_on, .. } => rests_on,
        }
    }

    pub fn is_goal(&self) -> bool {
        matches!(self, Self::Stated(Source::Conjecture | Source::NegatedConjecture(_)))
    }
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    pub origin: Origin,
}

/// What some new symbols mean. A prover needs none of this, but a proof has to say it.
pub struct Definition {
    /// Each new symbol on its variables.
    pub calls: Vec<Expr>,
    pub formula: Expr,
    /// The place of the formula whose clauses brought it, if any did.
    pub for_clauses_of: Option<usize>,
    /// Whether its symbols are Skolem functions. Otherwise it names a formula.
    pub is_skolem: bool,
}

/// Whether every model of a pass's result gives a model of what it started from.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Models {
    Kept,
    Lost,
}

impl Models {
    pub fn lost_if(is_lost: bool) -> Self {
        if is_lost { Self::Lost } else { Self::Kept }
    }
}

/// A formula that the target cannot take.
pub struct Unfit;

pub type Lowered<T = Expr> = std::result::Result<T, Unfit>;

pub struct Theory {
    pub arena: Arena,
    /// The goal, the hypotheses, the premises, and then the helpers.
    pub formulas: Vec<Formula>,
    /// What had to be dropped. That never makes a proof wrong.
    pub left_out: Vec<Origin>,
    /// Whether calls keep their type arguments. Otherwise each instance is a function of its own.
    pub is_polymorphic: bool,
    /// The numeric types that have become uninterpreted.
    pub opaque: Vec<Type>,
    /// See [`Checker::has_spelled_out`].
    pub has_spelled_out: bool,
    /// They are recorded only for a proof.
    pub definitions: Option<Vec<Definition>>,
    instances: FxHashMap<(FunctionId, Type), FunctionId>,
    /// The sources of the formula being lowered, and the arena's weight at which it is given up.
    current: Vec<Source>,
    work_limit: usize,
}

impl Theory {
    pub fn of(excerpt: &Excerpt) -> Result<Self> {
        let (goal, mut checker, mut formulas) = (excerpt.goal, Checker::new(excerpt.document), Vec::new());
        if !goal.conjectures.is_empty() {
            let all = goal.conjectures.iter().map(|&position| checker.formula(position));
            let all = all.collect::<Result<Vec<_>>>()?;
            let conjunction = checker.arena.make(Head::And, &all);
            let expr = checker.arena.not(conjunction);
            formulas.push(Formula { expr, origin: Origin::Stated(Source::Conjecture) });
        }
        let kinds = [
            (&goal.negated_conjectures[..], Source::NegatedConjecture as fn(u32) -> Source),
            (&goal.hypotheses[..], Source::Hypothesis),
            (excerpt.premises, Source::Premise),
        ];
        for (positions, source) in kinds {
            for (place, &position) in (0..).zip(positions) {
                formulas.push(Formula {
                    expr: checker.formula(position)?,
                    origin: Origin::Stated(source(place)),
                });
            }
        }
        let is_polymorphic =
            formulas.iter().any(|it| checker.arena.holds(it.expr).intersects(Holds::POLYMORPHISM));
        Ok(Self {
            has_spelled_out: checker.has_spelled_out,
            arena: checker.arena,
            formulas,
            left_out: Vec::new(),
            is_polymorphic,
            opaque: Vec::new(),
            definitions: None,
            instances: FxHashMap::default(),
            current: Vec::new(),
            work_limit: usize::MAX,
        })
    }

    /// Whether any formula holds one of these.
    pub fn holds(&self, wanted: Holds) -> bool {
        self.formulas.iter().any(|formula| self.arena.holds(formula.expr).intersects(wanted))
    }

    /// The parts of all formulas that hold one of `wanted`. With no flags, all parts.
    pub fn parts(&self, wanted: Holds) -> impl Iterator<Item = Expr> {
        self.formulas.iter().flat_map(move |formula| self.arena.parts(formula.expr, wanted))
    }

    /// Replaces each formula that holds one of `wanted`, or with no flags each formula. The helpers
    /// that `lower` adds are left as they are.
    pub fn lower_each(&mut self, wanted: Holds, mut lower: impl FnMut(&mut Self, Expr) -> Lowered) {
        let mut kept = Vec::with_capacity(self.formulas.len());
        for Formula { expr, origin } in std::mem::take(&mut self.formulas) {
            if !wanted.is_empty() && !self.arena.holds(expr).intersects(wanted) {
                kept.push(Formula { expr, origin });
                continue;
            }
            origin.sources().clone_into(&mut self.current);
            self.allow_work_for(expr);
            match lower(self, expr) {
                Ok(expr) => kept.push(Formula { expr, origin }),
                Err(Unfit) => self.left_out.push(origin),
            }
        }
        kept.append(&mut self.formulas);
        (self.formulas, self.current, self.work_limit) = (kept, Vec::new(), usize::MAX);
    }

    /// Replaces each part that holds one of `wanted` by what `step` makes of it, from the inside out.
    pub fn rewrite_each(&mut self, wanted: Holds, mut step: impl FnMut(&mut Self, Expr) -> Lowered) {
        self.lower_each(wanted, |theory, formula| theory.rewrite(formula, wanted, &mut step));
    }

    fn rewrite(
        &mut self,
        expr: Expr,
        wanted: Holds,
        step: &mut impl FnMut(&mut Self, Expr) -> Lowered,
    ) -> Lowered {
        if !self.arena.holds(expr).intersects(wanted) {
            return Ok(expr);
        }
        let rebuilt = self.map_operands(expr, |theory, operand| theory.rewrite(operand, wanted, step))?;
        step(self, rebuilt)
    }

    /// The same head on what `lower` makes of each operand. This is the one step of most recursions.
    pub fn map_operands(&mut self, expr: Expr, mut lower: impl FnMut(&mut Self, Expr) -> Lowered) -> Lowered {
        let (_, mut operands) = self.arena.open(expr);
        for operand in &mut operands {
            *operand = deeper(|| lower(self, *operand))?;
        }
        self.spend(0)?;
        Ok(self.arena.rebuild(expr, &operands))
    }

    /// Whether the formula being lowered is a part of the goal.
    pub fn is_at_goal(&self) -> bool {
        !matches!(self.current[..], [Source::Premise(_), ..])
    }

    pub fn allow_work_for(&mut self, formula: Expr) {
        self.work_limit = self.arena.weight() + WORK_PER_SYMBOL * self.arena.size(formula) + SPARE_WORK;
    }

    /// Counts work that made no nodes, and gives the formula up if it has had too much.
    pub fn spend(&mut self, work: usize) -> Lowered<()> {
        self.work_limit = self.work_limit.saturating_sub(work);
        if self.arena.weight() > self.work_limit { Err(Unfit) } else { Ok(()) }
    }

    /// Takes back work whose size the pass has bounded itself.
    pub fn excuse(&mut self, work: usize) {
        self.work_limit = self.work_limit.saturating_add(work);
    }

    /// Adds a helper for all values of its free variables. It rests on the formula being lowered.
    pub fn assert(&mut self, purpose: &'static str, formula: Expr) {
        self.assert_for(self.current.clone(), purpose, formula);
    }

    pub fn assert_for(&mut self, rests_on: Vec<Source>, purpose: &'static str, formula: Expr) {
        let expr = self.arena.closure(formula);
        self.formulas.push(Formula { expr, origin: Origin::Helper { purpose, rests_on } });
    }

    /// Records a definition, for all values of its free variables, if a proof is wanted.
    pub fn record(&mut self, calls: &[Expr], formula: impl FnOnce(&mut Arena) -> Expr) {
        if let Some(definitions) = &mut self.definitions {
            let formula = formula(&mut self.arena);
            let is_skolem = self.arena.head(formula) == Head::Implies;
            let formula = self.arena.closure(formula);
            definitions.push(Definition { calls: calls.into(), formula, for_clauses_of: None, is_skolem });
        }
    }

    pub fn helper(
        &mut self,
        name: &str,
        type_parameters: &[Expr],
        parameters: &[Type],
        result: Type,
    ) -> FunctionId {
        let function = Function::new(name, self.arena.function_type(parameters, result), parameters.len());
        self.arena.declare(Function {
            meaning: Meaning::Helper,
            type_parameters: type_parameters.into(),
            ..function
        })
    }

    /// A helper with `count` type parameters. `signature` makes its parameters and its result from them.
    pub fn generic_helper(
        &mut self,
        name: &str,
        count: usize,
        signature: impl FnOnce(&mut Arena, &[Type]) -> (Vec<Type>, Type),
    ) -> FunctionId {
        let variables = self.arena.variables(&vec![Type::KIND; count]);
        let types: Types = variables.iter().map(|&variable| self.arena.as_type(variable)).collect();
        let (parameters, result) = signature(&mut self.arena, &types);
        self.helper(name, &variables, &parameters, result)
    }

    /// A new function, applied to some variables, of which the type variables come first.
    pub fn fresh(&mut self, name: &str, variables: &[Expr], result: Type) -> (FunctionId, Expr) {
        let count = variables.partition_point(|&variable| self.arena.type_of(variable) == Type::KIND);
        let (type_variables, arguments) = variables.split_at(count);
        let function = self.helper(name, type_variables, &self.arena.types_of(arguments), result);
        let types: Types = type_variables.iter().map(|&variable| self.arena.as_type(variable)).collect();
        let types = self.arena.make_type(Former::Arguments, &types);
        (function, self.arena.call(function, types, arguments))
    }

    /// A new function of the free variables of `value`, with its type. Nothing is said of it yet.
    pub fn stand_in(&mut self, name: &str, value: Expr) -> Lowered<(FunctionId, Expr)> {
        self.spend(self.arena.size(value))?;
        Ok(self.fresh(name, &self.arena.free_variables(&[value]), self.arena.type_of(value)))
    }

    /// A short term that equals `value`. A lambda's variables become further arguments of it.
    pub fn define(&mut self, name: &'static str, value: Expr) -> Lowered {
        let (function, stand_in) = self.stand_in(name, value)?;
        let (mut left, mut right) = (stand_in, value);
        while let (Head::Lambda, operands) = self.arena.open(right) {
            let (variables, body) = operands.split_at(operands.len() - 1);
            (left, right) = (self.arena.apply(left, variables), body[0]);
        }
        self.arena.set_arity(function, self.arena.operands(left).len());
        let definition = self.arena.equal(left, right);
        self.assert(name, definition);
        Ok(stand_in)
    }

    /// A call of a polymorphic function, or of its own copy for these types.
    pub fn call(&mut self, function: FunctionId, types: Type, arguments: &[Expr]) -> Expr {
        if self.is_polymorphic || types == Type::NO_ARGUMENTS {
            return self.arena.call(function, types, arguments);
        }
        let instance = *self.instances.entry((function, types)).or_insert_with(|| {
            let ty = self.arena.instance_type(function, types);
            let generic = self.arena.function(function).clone();
            self.arena.declare(Function { ty, type_parameters: Vec::new(), ..generic })
        });
        self.arena.call(instance, Type::NO_ARGUMENTS, arguments)
    }

    pub fn call_at(&mut self, function: FunctionId, types: &[Type], arguments: &[Expr]) -> Expr {
        let types = self.arena.make_type(Former::Arguments, types);
        self.call(function, types, arguments)
    }
}
