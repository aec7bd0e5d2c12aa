//! Each container against plain vectors.

use premsel_store::{Interner, Lists};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn lists_push_and_pop(steps in prop::collection::vec((0..6usize, prop::option::weighted(0.8, any::<u32>())), 0..200)) {
        let (mut lists, mut plain) = (Lists::with_capacities(&[3, 0, 1]), vec![Vec::new(); 6]);
        for (list, item) in steps {
            if let Some(item) = item {
                lists.push(list, item);
                plain[list].push(item);
            } else if plain[list].pop().is_some() {
                lists.pop(list);
            }
        }
        prop_assert_eq!((0..6).map(|list| lists[list].to_vec()).collect::<Vec<_>>(), plain);
    }

    #[test]
    fn interner_numbers_and_forgets(steps in prop::collection::vec((prop::collection::vec(0..3u8, 0..4), 0..200usize), 0..200)) {
        let (mut interner, mut plain) = (Interner::default(), Vec::new());
        for (row, kept) in steps {
            let known = plain.iter().position(|known| *known == row);
            prop_assert_eq!(interner.find(&row).map(|id| id as usize), known);
            prop_assert_eq!(interner.intern(&row) as usize, known.unwrap_or(plain.len()));
            plain.extend(known.is_none().then_some(row));
            interner.truncate(kept);
            plain.truncate(kept);
        }
    }
}
