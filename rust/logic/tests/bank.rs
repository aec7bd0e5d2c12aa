//! The bank against a plain list of its terms.

use premsel_logic::{Bank, SymbolKind, TermId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn equal_terms_have_equal_ids_through_rollbacks_and_loading(
        steps in prop::collection::vec((0..12u8, prop::collection::vec(0..8usize, 0..3)), 1..200),
    ) {
        let mut bank = Bank::default();
        let heads = ["f", "g"].map(|name| bank.symbols.intern(SymbolKind::Plain, name));
        let (mut plain, mut checkpoint) = (Vec::new(), bank.current_size());
        for (action, ages) in steps {
            match action {
                0 => checkpoint = bank.current_size(),
                1 => {
                    bank.truncate(checkpoint);
                    plain.truncate(checkpoint.terms);
                }
                2 => bank = Bank::from_rows(bank.symbols.clone(), bank.rows().clone()),
                _ => {
                    let parts = ages.iter().filter_map(|age| plain.len().checked_sub(age + 1));
                    let term = (heads[usize::from(action % 2)], parts.map(TermId::new).collect::<Vec<_>>());
                    if !plain.contains(&term) {
                        plain.push(term.clone());
                    }
                    prop_assert_eq!(plain.get(bank.apply(term.0, &term.1).index()), Some(&term));
                }
            }
        }
    }
}
