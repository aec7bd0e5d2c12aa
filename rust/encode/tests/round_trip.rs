//! Printing and parsing undo each other, and no input makes the reader or a writer panic.
//!
//! `PROPTEST_CASES=4000000 cargo test -p premsel-encode --test round_trip mangled` fuzzes for minutes.

use premsel_encode::{Language, Target, as_written, encode, standalone};
use premsel_logic::Bank;
use premsel_problem::{Document, Excerpt, Role};
use premsel_tptp::parse;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const CONNECTIVES: &[&str] = &["&", "|", "=>", "<=", "<=>", "<~>", "~|", "~&", "=", "!="];
const ATOMS: &[&str] = &["a", "'b c'", "'it\\'s'", "fof", "X", "Y", "12", "-3/4", "1.5e-3", "\"o\"", "$true"];
const FRAGMENTS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    ",",
    ".",
    ":",
    "@",
    "~",
    "!",
    "^",
    "!>",
    ">",
    "*",
    ":=",
    "'",
    "\"",
    "/*",
    "%",
    "\n",
    "é",
    "X",
    "p",
    "$let",
    "$ite",
    "$tType",
    "$sum",
    "(&)",
    "!!",
    "[]",
    "type",
    "tff(t,type,f:!>[A:$tType]:A>A).",
    "thf(u,type,f:$i>$o).",
    "",
];

fn formula(dialect: &'static str) -> impl Strategy<Value = String> {
    let sorts = select(if dialect == "fof" {
        &[""][..]
    } else {
        &["", ": $i", ": $int", ": ($i > $o) > t", ": list(A)", ": $tType"]
    });
    let binders = select(if dialect == "thf" { &["!", "?", "^", "@+"][..] } else { &["!", "?"] });
    select(ATOMS).prop_map(String::from).prop_recursive(4, 24, 3, move |inner| {
        let apply = move |(head, arguments): (&str, Vec<String>)| match dialect {
            "thf" => format!("({head} @ {})", arguments.join(" @ ")),
            _ => format!("{}({})", head.replace('X', "g"), arguments.join(",")),
        };
        prop_oneof![
            (select(&["f", "'G'", "$sum", "X"][..]), prop::collection::vec(inner.clone(), 1..4))
                .prop_map(apply),
            (inner.clone(), select(CONNECTIVES), inner.clone())
                .prop_map(|(a, it, b)| format!("({a} {it} {b})")),
            prop::collection::vec(inner.clone(), 3).prop_map(|all| format!("({})", all.join(" & "))),
            inner.clone().prop_map(|operand| format!("(~ {operand})")),
            (binders.clone(), sorts.clone(), inner)
                .prop_map(|(it, sort, body)| format!("({it} [Y, X{sort}] : {body})")),
        ]
    })
}

fn problem() -> impl Strategy<Value = String> {
    let statement =
        |dialect| formula(dialect).prop_map(move |it| format!("{dialect}('a name', axiom, {it}, [x(y)]).\n"));
    prop::collection::vec(select(&["fof", "tff", "thf"][..]).prop_flat_map(statement), 1..3)
        .prop_map(|all| all.concat())
}

/// Writes a document in every way, and checks that the TPTP reads back as the same formulas.
fn check(document: &Document) -> Result<(), TestCaseError> {
    let (goal, premises) = (document.goal(), document.positions(Role::is_premise));
    let excerpt = Excerpt { document, goal: &goal, premises: &premises };
    let text = as_written(&excerpt);
    let again = parse(&text).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
    let mut bank = Bank::default();
    for (&before, after) in premises.iter().zip(again.positions(Role::is_premise)) {
        let [first, second] = [(document, before), (&again, after)]
            .map(|(it, at)| bank.import(&it.bank, it.statement(at).formula));
        prop_assert_eq!((first, document.name(before)), (second, again.name(after)), "{}", text);
    }
    prop_assert!(parse(&standalone(&excerpt).unwrap().0).is_ok());
    drop(encode(&excerpt, Target { language: Language::Z3Clauses, ..Target::default() }));
    for target in [Target::default(), Target { polymorphism: true, higher_order: true, ..Target::default() }]
    {
        if let Ok(encoded) = encode(&excerpt, target) {
            let lowered = parse(&encoded.text)?;
            premsel_problem::check(&lowered, lowered.positions(|_| true))?;
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn printing_and_parsing_agree(text in problem()) {
        check(&parse(&text)?)?;
    }

    #[test]
    fn mangled_input_is_read_or_refused(text in problem(), edits in prop::collection::vec((any::<Index>(), 0..3usize, select(FRAGMENTS)), 1..3)) {
        let mut characters: Vec<char> = text.chars().collect();
        for (place, length, fragment) in edits {
            let start = place.index(characters.len());
            characters.splice(start..(start + length).min(characters.len()), fragment.chars());
        }
        match parse(&String::from_iter(characters)) {
            Ok(document) => check(&document)?,
            Err(error) => prop_assert!(error.to_string().starts_with("<text>:")),
        }
    }
}

#[test]
fn a_connective_keeps_its_parentheses_as_an_argument() {
    check(&parse("thf(a, axiom, $ite(p, (&), (|)) @ [(~)]).").unwrap()).unwrap();
}
