//! Whatever the validator accepts without a prover is true in finite models, by an evaluator of its own.
//!
//! Each case is a random formula with its honest clauses, of which most get a mutation.
//! `PREMSEL_RANDOM_PROBLEMS=1000000 cargo test --release -p premsel-proof` runs more.

use premsel_problem::Excerpt;
use premsel_proof::{parse, validate};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

const DOMAIN_SIZE: usize = 2;
/// Every interpretation of the Skolem functions is tried, so their tables are this small in all.
const MAX_TABLE_ENTRIES: usize = 10;
const PREDICATE_COUNT: usize = 3;

#[derive(Clone, Debug)]
enum Term {
    Variable(usize),
    Constant,
    Skolem(usize, Vec<Term>),
}

#[derive(Clone, Debug)]
enum Formula {
    /// The predicate 0 is equality.
    Atom(usize, [Term; 2]),
    Not(Box<Formula>),
    Binary(&'static str, Box<[Formula; 2]>),
    Quantified {
        is_universal: bool,
        variable: usize,
        body: Box<Formula>,
    },
}

type Literal = (bool, usize, [Term; 2]);
type Clauses = Vec<Vec<Literal>>;

fn generate_formula(rng: &mut Rng, depth: usize, scope: usize) -> Formula {
    let generate_term = |rng: &mut Rng| match rng.random_range(0..=2 * scope) {
        0 => Term::Constant,
        choice => Term::Variable((choice - 1) % scope),
    };
    match if depth == 0 { 0 } else { rng.random_range(0..10) } {
        0 => Formula::Atom(rng.random_range(0..PREDICATE_COUNT), [generate_term(rng), generate_term(rng)]),
        1 => Formula::Not(generate_formula(rng, depth - 1, scope).into()),
        2..6 => {
            let connective = ["&", "|", "&", "|", "=>", "<=>"][rng.random_range(0..6)];
            Formula::Binary(connective, [(); 2].map(|()| generate_formula(rng, depth - 1, scope)).into())
        }
        _ => {
            let body = generate_formula(rng, depth - 1, scope + 1).into();
            Formula::Quantified { is_universal: rng.random(), variable: scope, body }
        }
    }
}

#[derive(Default)]
struct Clausifier {
    /// By variable in scope.
    values: Vec<Term>,
    variable_count: usize,
    skolem_count: usize,
}

impl Clausifier {
    fn clausify(&mut self, formula: &Formula, is_positive: bool) -> Clauses {
        let multiply = |left: Clauses, right: Clauses| -> Clauses {
            left.iter().flat_map(|first| right.iter().map(|second| [&first[..], second].concat())).collect()
        };
        match formula {
            Formula::Atom(predicate, terms) => {
                let substitute =
                    |term| if let Term::Variable(index) = term { self.values[index].clone() } else { term };
                vec![vec![(is_positive, *predicate, terms.clone().map(substitute))]]
            }
            Formula::Not(operand) => self.clausify(operand, !is_positive),
            Formula::Binary("<=>", operands) => [true, false]
                .into_iter()
                .flat_map(|sign| {
                    multiply(
                        self.clausify(&operands[0], sign),
                        self.clausify(&operands[1], sign != is_positive),
                    )
                })
                .collect(),
            Formula::Binary(connective, operands) => {
                let left = self.clausify(&operands[0], is_positive != (*connective == "=>"));
                let right = self.clausify(&operands[1], is_positive);
                if (*connective == "&") == is_positive {
                    [left, right].concat()
                } else {
                    multiply(left, right)
                }
            }
            Formula::Quantified { is_universal, body, .. } => {
                let value = if *is_universal == is_positive {
                    self.variable_count += 1;
                    Term::Variable(self.variable_count - 1)
                } else {
                    self.skolem_count += 1;
                    let universals = self.values.iter().filter(|value| matches!(value, Term::Variable(_)));
                    Term::Skolem(self.skolem_count - 1, universals.cloned().collect())
                };
                self.values.push(value);
                let clauses = self.clausify(body, is_positive);
                self.values.pop();
                clauses
            }
        }
    }
}

fn list_terms(clauses: &mut Clauses) -> impl Iterator<Item = &mut Term> {
    clauses.iter_mut().flatten().flat_map(|(_, _, terms)| terms)
}

fn mutate_clauses(rng: &mut Rng, clauses: &mut Clauses) {
    let (clause, symbol, other) =
        (rng.random_range(0..clauses.len()), rng.random_range(0..3), rng.random_range(0..3));
    let (literal, side) = (rng.random_range(0..clauses[clause].len()), rng.random_range(0..2));
    let kind = rng.random_range(0..9);
    match kind {
        0 if clauses[clause].len() > 1 => _ = clauses[clause].remove(literal),
        1 => clauses[clause][literal].0 ^= true,
        2 => clauses[clause][literal].2[side] = Term::Variable(other),
        3 => {
            if let Term::Skolem(_, arguments) = &mut clauses[clause][literal].2[side] {
                arguments.reverse();
            }
        }
        _ => {
            for term in list_terms(clauses) {
                match term {
                    Term::Skolem(index, _) if *index != symbol => {}
                    Term::Skolem(_, arguments) if kind < 7 && other < arguments.len() => {
                        _ = arguments.remove(other)
                    }
                    Term::Skolem(index, _) if kind == 7 => *index = other,
                    Term::Skolem(..) if kind == 8 => *term = Term::Constant,
                    _ => {}
                }
            }
        }
    }
}

fn print_term(term: &Term) -> String {
    match term {
        Term::Variable(index) => format!("X{index}"),
        Term::Constant => "c".into(),
        Term::Skolem(index, arguments) if arguments.is_empty() => format!("s{index}"),
        Term::Skolem(index, arguments) => {
            format!("s{index}({})", arguments.iter().map(print_term).collect::<Vec<_>>().join(","))
        }
    }
}

fn print_formula(formula: &Formula) -> String {
    match formula {
        Formula::Atom(0, [left, right]) => format!("({} = {})", print_term(left), print_term(right)),
        Formula::Atom(predicate, [left, right]) => {
            format!("p{predicate}({},{})", print_term(left), print_term(right))
        }
        Formula::Not(operand) => format!("(~ {})", print_formula(operand)),
        Formula::Binary(connective, operands) => {
            format!("({} {connective} {})", print_formula(&operands[0]), print_formula(&operands[1]))
        }
        Formula::Quantified { is_universal, variable, body } => {
            format!("({}[X{variable}]: {})", if *is_universal { '!' } else { '?' }, print_formula(body))
        }
    }
}

/// The conjunction of the universal closures of `clauses`.
fn convert_clauses(clauses: &Clauses) -> Formula {
    let join = |connective| move |left, right| Formula::Binary(connective, [left, right].into());
    let convert_literal = |(is_positive, predicate, terms): &Literal| {
        let atom = Formula::Atom(*predicate, terms.clone());
        if *is_positive { atom } else { Formula::Not(atom.into()) }
    };
    let convert_clause = |clause: &Vec<Literal>| {
        let terms = clause.iter().flat_map(|(_, _, terms)| terms);
        let parts = terms.flat_map(|term| {
            if let Term::Skolem(_, arguments) = term { &arguments[..] } else { std::slice::from_ref(term) }
        });
        let variables: std::collections::BTreeSet<_> = parts
            .filter_map(|term| if let Term::Variable(index) = term { Some(*index) } else { None })
            .collect();
        let body = clause.iter().map(convert_literal).reduce(join("|")).unwrap();
        variables.into_iter().fold(body, |body, variable| Formula::Quantified {
            is_universal: true,
            variable,
            body: body.into(),
        })
    };
    clauses.iter().map(convert_clause).reduce(join("&")).unwrap()
}

/// The constant is the element 0. Each table is a run of bits.
struct Model<'a> {
    predicate_tables: usize,
    skolem_tables: usize,
    /// Each Skolem function with its arity, in the order of their tables.
    signature: &'a [(usize, usize)],
    assignment: [usize; 64],
}

impl Model<'_> {
    fn evaluate_term(&self, term: &Term) -> usize {
        match term {
            Term::Variable(index) => self.assignment[*index],
            Term::Constant => 0,
            Term::Skolem(index, arguments) => {
                let earlier =
                    self.signature.iter().take_while(|&&function| function != (*index, arguments.len()));
                let row = arguments
                    .iter()
                    .fold(0, |row, argument| DOMAIN_SIZE * row + self.evaluate_term(argument));
                self.skolem_tables >> (earlier.map(|(_, arity)| 1 << arity).sum::<usize>() + row) & 1
            }
        }
    }

    fn evaluate(&mut self, formula: &Formula) -> bool {
        match formula {
            Formula::Atom(predicate, terms) => {
                let [left, right] = [0, 1].map(|side| self.evaluate_term(&terms[side]));
                if *predicate == 0 {
                    left == right
                } else {
                    self.predicate_tables >> (4 * (predicate - 1) + 2 * left + right) & 1 == 1
                }
            }
            Formula::Not(operand) => !self.evaluate(operand),
            Formula::Binary(connective, operands) => match (*connective, self.evaluate(&operands[0])) {
                ("&", false) => false,
                ("|", true) | ("=>", false) => true,
                ("<=>", false) => !self.evaluate(&operands[1]),
                _ => self.evaluate(&operands[1]),
            },
            Formula::Quantified { is_universal, variable, body } => {
                let has_counterexample = (0..DOMAIN_SIZE).any(|element| {
                    self.assignment[*variable] = element;
                    self.evaluate(body) != *is_universal
                });
                has_counterexample != *is_universal
            }
        }
    }
}

/// Whether every model of `premise` has an interpretation of the functions in `signature` that makes
/// `conclusion` true.
fn is_conservative(premise: &Formula, conclusion: &Formula, signature: &[(usize, usize)]) -> bool {
    let entry_count: usize = signature.iter().map(|(_, arity)| 1 << arity).sum();
    (0..1 << (4 * (PREDICATE_COUNT - 1))).all(|predicate_tables| {
        let make_model =
            |skolem_tables| Model { predicate_tables, skolem_tables, signature, assignment: [0; 64] };
        !make_model(0).evaluate(premise)
            || (0..1 << entry_count).any(|tables| make_model(tables).evaluate(conclusion))
    })
}

fn is_accepted(premise: &Formula, conclusion: &Formula) -> bool {
    let inputs =
        format!("fof(a, axiom, {}). fof(b, axiom, c = c). fof(end, axiom, $false).", print_formula(premise));
    let document = premsel_tptp::parse(&inputs).unwrap();
    let problem = Excerpt { document: &document, goal: &document.goal(), premises: &[0, 1, 2] };
    let text = format!(
        "{inputs} fof(s, plain, {}, inference(skolemize, [status(esa)], [a])).",
        print_formula(conclusion)
    );
    validate(&problem, &parse("proof", &text).unwrap()).unwrap().obligations.is_empty()
}

#[test]
fn an_accepted_skolemization_is_conservative_and_honest_ones_are_accepted() {
    let case_count = std::env::var("PREMSEL_RANDOM_PROBLEMS").map_or(4000, |text| text.parse().unwrap());
    let (mut honest_count, mut accepted_honest_count, mut unsound_count) = (0, 0, 0);
    for seed in 0..case_count {
        let mut rng = Rng::seed_from_u64(seed);
        let (premise, mut clausifier) =
            (generate_formula(&mut rng, 3 + seed as usize % 3, 0), Clausifier::default());
        let mut clauses = clausifier.clausify(&premise, true);
        let mutation_count = rng.random_range(0..4);
        (0..mutation_count).for_each(|_| mutate_clauses(&mut rng, &mut clauses));
        let get_function = |term: &mut Term| {
            if let Term::Skolem(index, arguments) = term { Some((*index, arguments.len())) } else { None }
        };
        let mut signature: Vec<_> = list_terms(&mut clauses).filter_map(get_function).collect();
        signature.sort_unstable();
        signature.dedup();
        let entry_count: usize = signature.iter().map(|(_, arity)| 1 << arity).sum();
        if entry_count > MAX_TABLE_ENTRIES || clauses.len() > 24 || clausifier.variable_count > 64 {
            continue;
        }
        let conclusion = convert_clauses(&clauses);
        let (is_accepted, is_sound) =
            (is_accepted(&premise, &conclusion), is_conservative(&premise, &conclusion, &signature));
        assert!(
            is_sound || !is_accepted,
            "seed {seed}: {} gives {}",
            print_formula(&premise),
            print_formula(&conclusion)
        );
        unsound_count += u64::from(!is_sound);
        honest_count += u64::from(mutation_count == 0);
        accepted_honest_count += u64::from(mutation_count == 0 && is_accepted);
    }
    println!(
        "{accepted_honest_count} of {honest_count} honest steps accepted, and 0 of {unsound_count} unsound"
    );
    assert!(unsound_count > case_count / 10);
    assert!(accepted_honest_count * 100 >= honest_count * 99);
}
