//! A theory as SMT-LIB with named assertions, which is how Z3 and cvc5 tell the premises that they used.

use std::fmt::Write;

use premsel_logic::typed::{Arithmetic, Expr, Former, FunctionId, Head, Type, deeper};
use rustc_hash::FxHashMap;

use super::{names, smt_arithmetic};
use crate::clauses::{Clause, Clauses};
use crate::theory::Theory;
use crate::{Language, Reply, Target};

/// Also returns the names that functions have in it.
pub fn script(
    theory: &Theory,
    clauses: Option<&Clauses>,
    target: Target,
) -> (String, FxHashMap<FunctionId, String>) {
    let (declarations, body, sorts, functions, operations, variables) = Default::default();
    let mut writer = Writer {
        theory,
        is_weighted: target.language != Language::Cvc5,
        declarations,
        body,
        sorts,
        functions,
        operations,
        variables,
    };
    let counts = clauses.iter().flat_map(|clauses| &clauses.by_formula).map(Vec::len);
    let first_numbers: Vec<_> =
        counts.scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
    for (place, name) in names::for_prover(theory) {
        writer.variables.clear();
        writer.body += "(assert (! ";
        match clauses {
            Some(clauses) => {
                let first_number = (target.reply == Reply::Proof).then(|| first_numbers[place]);
                writer.clauses(&clauses.by_formula[place], first_number);
            }
            None => writer.term(theory.formulas[place].expr),
        }
        _ = writeln!(writer.body, " :named {name}))");
    }
    for clause in clauses.iter().flat_map(|clauses| &clauses.shared) {
        writer.body += "(assert ";
        writer.clause(clause, None);
        writer.body += ")\n";
    }
    let logic = if target.language == Language::Cvc5 { "(set-logic ALL)\n" } else { "" };
    let reply = match target.reply {
        Reply::Core => "unsat-core",
        Reply::Proof => "proof",
        Reply::Model => "model",
    };
    let Writer { declarations, body, functions, .. } = writer;
    (
        format!(
            "(set-option :produce-{reply}s true)\n{logic}{declarations}{body}(check-sat)\n(get-{reply})\n"
        ),
        functions,
    )
}

struct Writer<'a> {
    theory: &'a Theory,
    /// Only Z3 knows weights.
    is_weighted: bool,
    declarations: String,
    body: String,
    sorts: FxHashMap<Type, String>,
    functions: FxHashMap<FunctionId, String>,
    operations: FxHashMap<(Arithmetic, Type), String>,
    /// Those of the assertion or the clause being written.
    variables: FxHashMap<Expr, usize>,
}

impl Writer<'_> {
    fn sort(&mut self, ty: Type) -> &str {
        let (arena, number) = (&self.theory.arena, self.sorts.len());
        self.sorts.entry(ty).or_insert_with(|| {
            let name = match arena.former(ty) {
                Former::Boolean => return "Bool".into(),
                Former::Integer => return "Int".into(),
                Former::Rational | Former::Real if !self.theory.opaque.contains(&ty) => return "Real".into(),
                Former::Named(constructor) => names::numbered('s', number, arena.constructor(constructor).0),
                _ => names::numbered('s', number, ""),
            };
            _ = writeln!(self.declarations, "(declare-sort {name} 0)");
            name
        })
    }

    fn declare(&mut self, id: FunctionId) {
        let function = self.theory.arena.function(id);
        let (parameters, result) = self.theory.arena.uncurried(function.ty, function.arity);
        let parameters: Vec<_> = parameters.iter().map(|&ty| self.sort(ty).to_owned()).collect();
        let (name, result) =
            (names::numbered('f', self.functions.len(), &function.name), self.sort(result).to_owned());
        _ = writeln!(self.declarations, "(declare-fun {name} ({}) {result})", parameters.join(" "));
        self.functions.insert(id, name);
    }

    fn variable(&mut self, variable: Expr) {
        let next = self.variables.len();
        _ = write!(self.body, "X{}", self.variables.entry(variable).or_insert(next));
    }

    fn open_binder(&mut self, binder: &str, variables: &[Expr]) {
        self.body.extend(["(", binder, " ("]);
        for &variable in variables {
            self.body.push('(');
            self.variable(variable);
            let sort = self.sort(self.theory.arena.type_of(variable)).to_owned();
            self.body.extend([" ", &sort, ")"]);
        }
        self.body += ") ";
    }

    fn term(&mut self, expr: Expr) {
        let arena = &self.theory.arena;
        let (head, operands) = (arena.head(expr), arena.operands(expr));
        let name: &str = match (head, operands) {
            (Head::Variable(_), _) => return self.variable(expr),
            (Head::Number(number), _) => return self.body += &smt_arithmetic::numeral(arena.value(number)),
            (Head::Forall | Head::Exists, [variables @ .., body]) => {
                self.open_binder(if head == Head::Forall { "forall" } else { "exists" }, variables);
                deeper(|| self.term(*body));
                return self.body.push(')');
            }
            (Head::Call(function, _), _) => {
                if !self.functions.contains_key(&function) {
                    self.declare(function);
                }
                &self.functions[&function]
            }
            (Head::Arithmetic(operation), _) => {
                let ty = arena.type_of(operands[0]);
                let new = || smt_arithmetic::function(operation, ty, &mut self.declarations);
                self.operations.entry((operation, ty)).or_insert_with(new)
            }
            (Head::Distinct, [_]) => return self.body += "true",
            _ => keyword(head),
        };
        if operands.is_empty() {
            return self.body += name;
        }
        self.body.extend(["(", name]);
        for &operand in operands {
            self.body.push(' ');
            deeper(|| self.term(operand));
        }
        self.body.push(')');
    }

    /// With numbers, a proof tells which clause it instantiates.
    fn clauses(&mut self, clauses: &[Clause], first_number: Option<usize>) {
        self.body += "(and true";
        for (place, clause) in clauses.iter().enumerate() {
            self.body.push(' ');
            self.clause(clause, first_number.map(|first| first + place));
        }
        self.body.push(')');
    }

    fn clause(&mut self, clause: &Clause, number: Option<usize>) {
        self.variables.clear();
        if !clause.variables.is_empty() {
            self.open_binder("forall", &clause.variables);
            self.body += "(! ";
        }
        self.body += "(or false";
        for literal in &clause.literals {
            self.body += if literal.is_positive { " " } else { " (not " };
            self.term(literal.atom);
            self.body += if literal.is_positive { "" } else { ")" };
        }
        self.body.push(')');
        for trigger in &clause.triggers {
            self.body += " :pattern (";
            for &term in trigger {
                self.body.push(' ');
                self.term(term);
            }
            self.body.push(')');
        }
        if !clause.variables.is_empty() {
            self.body.extend(number.map(|number| format!(" :qid q{number}")));
            _ = write!(
                self.body,
                " :{}{}))",
                if self.is_weighted { "weight " } else { "qid w" },
                clause.weight
            );
        }
    }
}

fn keyword(head: Head) -> &'static str {
    match head {
        Head::True => "true",
        Head::False => "false",
        Head::Not => "not",
        Head::And => "and",
        Head::Or => "or",
        Head::Implies => "=>",
        Head::Iff | Head::Equal => "=",
        Head::Distinct => "distinct",
        Head::Conditional => "ite",
        _ => unreachable!("a pass has removed {head:?}"),
    }
}
