//! The instances of clauses that a proof of Z3's used.
//!
//! Nothing here has to be trusted. Any instance follows from its clause, and a prover is asked whether
//! those that were read are enough.

use premsel_encode::clauses::Clause;
use premsel_encode::theory::Theory;
use premsel_logic::typed::{Arithmetic, Expr, FunctionId, Head, Number, Substitution, Type, deeper};
use rustc_hash::FxHashMap;

use crate::sexpr::Tree;

/// Z3 shares subterms, so a term can be exponentially larger in TPTP. It may exceed the problem by this size.
const MAX_EXTRA_TERM_SIZE: usize = 10_000;
/// The name prefix of a constant that Z3 invented, for a value that does not matter.
const ARBITRARY_PREFIX: &str = "any";

/// A clause by its number, with values for some of its variables.
pub type Instance = (usize, Substitution);

struct Reader<'a> {
    tree: Tree<'a>,
    theory: &'a mut Theory,
    functions: &'a FxHashMap<String, FunctionId>,
    terms: FxHashMap<usize, Option<Expr>>,
    arbitrary_constants: FxHashMap<&'a str, (FunctionId, Expr)>,
    max_term_size: usize,
}

impl Reader<'_> {
    /// `((_ quant-inst TERM...) (or (not (forall (VARIABLE...) (! BODY ... :qid qNUMBER))) ...))`
    fn instance(&mut self, place: usize, clauses: &[&Clause]) -> Option<Instance> {
        let tree = &self.tree;
        let &[rule, formula] = tree.items(place) else { return None };
        let (&name, terms) = tree.call(rule, "_")?.split_first()?;
        tree.atom(name).filter(|&name| name == "quant-inst")?;
        let inside = |place, name| tree.call(tree.resolved(place), name);
        let &[variables, body] =
            inside(*inside(*inside(formula, "or")?.first()?, "not")?.first()?, "forall")?
        else {
            return None;
        };
        let mut attributes =
            inside(body, "!")?.iter().map(|&it| tree.atom(it)).skip_while(|&it| it != Some(":qid"));
        let number: usize = attributes.nth(1)??.strip_prefix('q')?.parse().ok()?;
        let variable = |&declaration: &usize| {
            let name = tree.atom(*tree.items(declaration).first()?)?;
            clauses.get(number)?.variables.get(name.strip_prefix('X')?.parse::<usize>().ok()?).copied()
        };
        let pairs: Vec<_> = tree.items(variables).iter().map(variable).zip(terms.to_vec()).collect();
        let mut values = Substitution::default();
        for (variable, term) in pairs {
            let variable = variable?;
            values
                .terms
                .extend(self.term(term, self.theory.arena.type_of(variable)).map(|it| (variable, it)));
        }
        Some((number, values))
    }

    fn term(&mut self, place: usize, ty: Type) -> Option<Expr> {
        let place = self.tree.resolved(place);
        if !self.terms.contains_key(&place) {
            // A term that holds itself then ends at once.
            self.terms.insert(place, None);
            let term = deeper(|| self.new_term(place, ty));
            self.terms.insert(place, term.filter(|&term| self.theory.arena.size(term) <= self.max_term_size));
        }
        self.terms[&place].filter(|&term| self.theory.arena.type_of(term) == ty)
    }

    fn new_term(&mut self, place: usize, ty: Type) -> Option<Expr> {
        let items = self.tree.items(place).to_vec();
        let (&head, arguments) = items.split_first().unwrap_or((&place, &[]));
        let name = self.tree.atom(head)?;
        if let Some(&function) = self.functions.get(name) {
            let arena = &self.theory.arena;
            let (parameters, _) = arena.uncurried(arena.function(function).ty, arguments.len());
            let typed = arguments.iter().zip(parameters);
            let operands: Vec<_> = typed.map(|(&it, ty)| self.term(it, ty)).collect::<Option<_>>()?;
            return Some(self.theory.arena.call(function, Type::NO_ARGUMENTS, &operands));
        }
        let operands: Vec<_> = arguments.iter().map(|&it| self.term(it, ty)).collect::<Option<_>>()?;
        let arena = &mut self.theory.arena;
        let head = match (name, &operands[..]) {
            ("true" | "false", []) => return Some(arena.truth(name == "true")),
            (_, []) if name.starts_with(|first: char| first.is_ascii_digit()) => {
                return Some(arena.number(Number { ty, ..Number::parse(name).ok()? }));
            }
            (_, []) => {
                let theory = &mut *self.theory;
                let constant = self.arbitrary_constants.entry(name);
                return Some(constant.or_insert_with(|| theory.fresh(ARBITRARY_PREFIX, &[], ty)).1);
            }
            ("not", [_]) => Head::Not,
            ("and", _) => Head::And,
            ("or", _) => Head::Or,
            ("-", [_]) => Head::Arithmetic(Arithmetic::Minus),
            ("+" | "-" | "*" | "/", _) => {
                let operations =
                    [Arithmetic::Sum, Arithmetic::Difference, Arithmetic::Product, Arithmetic::Quotient];
                let head = Head::Arithmetic(operations["+-*/".find(name)?]);
                return operands.into_iter().reduce(|left, right| arena.make(head, &[left, right]));
            }
            _ => return None,
        };
        Some(arena.make(head, &operands))
    }
}

/// Z3 does away with a variable that a literal `X != t` fixes, and then has no value for it.
fn complete(theory: &mut Theory, clause: &Clause, values: &mut Substitution) {
    let arena = &mut theory.arena;
    let denied = clause.literals.iter().filter(|it| !it.is_positive && arena.head(it.atom) == Head::Equal);
    let sides = denied.map(|literal| arena.operands(literal.atom));
    let equations: Vec<_> = sides.flat_map(|sides| [(sides[0], sides[1]), (sides[1], sides[0])]).collect();
    while let Some(&(variable, value)) = equations.iter().find(|&&(variable, value)| {
        let is_bound = |variable| values.terms.contains_key(variable);
        arena.is_variable(variable)
            && !is_bound(&variable)
            && arena.free_variables(&[value]).iter().all(is_bound)
    }) {
        let value = arena.substitute(value, values);
        values.terms.insert(variable, value);
    }
}

/// The instances in `proof`, and the one instance of each clause that has no other, such as a ground one.
/// Also returns the constants that Z3 invented.
pub fn read_instances(
    theory: &mut Theory,
    functions: &FxHashMap<String, FunctionId>,
    clauses: &[&Clause],
    proof: &str,
) -> (Vec<Instance>, Vec<FunctionId>) {
    let (tree, (terms, arbitrary_constants)) = (Tree::parse(proof), Default::default());
    let problem_size: usize = theory.formulas.iter().map(|formula| theory.arena.size(formula.expr)).sum();
    let max_term_size = problem_size + MAX_EXTRA_TERM_SIZE;
    let mut reader = Reader { tree, theory, functions, terms, arbitrary_constants, max_term_size };
    let mut found: Vec<_> =
        (0..reader.tree.nodes.len()).filter_map(|it| reader.instance(it, clauses)).collect();
    let arbitrary_constants =
        reader.arbitrary_constants.into_values().map(|(function, _)| function).collect();
    found.iter_mut().for_each(|(number, values)| complete(theory, clauses[*number], values));
    for (number, clause) in clauses.iter().enumerate() {
        let mut values = Substitution::default();
        complete(theory, clause, &mut values);
        if values.terms.len() == clause.variables.len() {
            found.push((number, values));
        }
    }
    (found, arbitrary_constants)
}
