//! Follows chains of definitions, which are too long for the trees to see.
//!
//! If only a few facts have one of the goal's symbols, they are all that is known of it. The same holds
//! for the rare symbols that those facts bring, and so on.

use crate::{FactId, Knowledge, Query, Ranked};

/// A symbol's own definition and that of the next, each perhaps as two implications.
const MOST_HOLDERS: usize = 4;
const MOST_LINKS: usize = 32;
/// The trees see what shares a symbol with the goal, or with the best premises.
const SEEN_DEPTH: usize = 2;
/// The first link has at worst this rank, and each later one is at worst two ranks further down.
const FIRST_RANK: usize = 12;

/// Those that the trees do not see, the nearest first.
fn links(known: Knowledge, query: &Query) -> Vec<FactId> {
    let mut links: Vec<(FactId, usize)> = Vec::new();
    let (mut sample, mut depth) = (query.goal, 0);
    for next in 0..MOST_LINKS {
        let holders = sample.symbols().iter().map(|&symbol| known.holders(symbol));
        for &fact in holders.filter(|holders| holders.len() <= MOST_HOLDERS).flatten() {
            if links.len() < MOST_LINKS && query.allows(fact) && links.iter().all(|link| link.0 != fact) {
                links.push((fact, depth + 1));
            }
        }
        let Some(&link) = links.get(next) else { break };
        (sample, depth) = (known.sample(link.0), link.1);
    }
    links.into_iter().filter(|&(_, depth)| depth > SEEN_DEPTH).map(|(fact, _)| fact).collect()
}

/// Moves the links up a ranking where they are too far down, or missing.
pub fn promote(ranking: &mut Vec<Ranked>, known: Knowledge, query: &Query) {
    for (fact, latest) in links(known, query).into_iter().zip((FIRST_RANK..query.count).step_by(2)) {
        let place = ranking.iter().position(|ranked| ranked.fact == fact);
        if place.is_none_or(|place| place > latest) {
            place.map(|place| ranking.remove(place));
            let rank = latest.min(ranking.len());
            let score = ranking[..rank].last().map_or(0.0, |better| better.score);
            ranking.insert(rank, Ranked { fact, score });
        }
    }
    ranking.truncate(query.count);
}
