//! The two sides of a subsumption test: the matrix of a premise, and a clause of a conclusion. Both are
//! indexed by keys, so that a test costs about the size of the clause, however large the matrix is.
//!
//! A key of a literal is a hash of its sign and predicate with one of its symbols or ground subterms. A
//! literal has all the keys of any literal that it is an instance of.

use premsel_logic::typed::{Arena, Expr, Head, Holds, Meaning, deeper};
use rustc_hash::FxHashMap;

use super::matching::{Budget, are_alpha_equivalent, is_witness};
use super::shapes::{ShapeHashes, compute_hash};

/// A conjunction with more operands than this gets an index.
const MAX_SCANNED_CONJUNCTS: usize = 8;

/// The sign and the atom of a literal.
pub fn split_literal(arena: &Arena, literal: Expr) -> (bool, Expr) {
    if arena.head(literal) == Head::Not { (false, arena.operands(literal)[0]) } else { (true, literal) }
}

/// The first key is that of the sign alone.
fn list_keys(arena: &Arena, shapes: &mut ShapeHashes, literal: Expr) -> Vec<u64> {
    /// Returns whether `term` is ground. A witness matches a term of any shape, as a variable does.
    fn collect_keys(arena: &Arena, shapes: &mut ShapeHashes, term: Expr, keys: &mut Vec<u64>) -> bool {
        if arena.is_variable(term) || is_witness(arena, term) {
            return false;
        }
        keys.push(compute_hash(arena.head(term)));
        let mut is_ground = true;
        for &operand in arena.operands(term) {
            is_ground &= deeper(|| collect_keys(arena, shapes, operand, keys));
        }
        keys.extend(is_ground.then(|| shapes.get(arena, term)));
        is_ground
    }
    let ((is_positive, atom), mut keys) = (split_literal(arena, literal), vec![0]);
    collect_keys(arena, shapes, atom, &mut keys);
    keys[1..].iter_mut().for_each(|key| *key = compute_hash((*key, is_positive, arena.head(atom))));
    keys[0] = is_positive.into();
    keys
}

pub struct Clause {
    pub literals: Vec<Expr>,
    pub size: usize,
    /// By key: the indices of the literals that have it, ascending.
    pub postings: FxHashMap<u64, Vec<usize>>,
}

impl Clause {
    pub fn new(arena: &Arena, shapes: &mut ShapeHashes, literals: Vec<Expr>) -> Self {
        let mut postings = FxHashMap::<_, Vec<_>>::default();
        for (index, &literal) in literals.iter().enumerate() {
            for key in list_keys(arena, shapes, literal) {
                let indices = postings.entry(key).or_default();
                indices.extend((indices.last() != Some(&index)).then_some(index));
            }
        }
        Self { size: literals.iter().map(|&literal| arena.size(literal)).sum(), literals, postings }
    }
}

/// The literals of each clause of `matrix`.
pub fn list_clauses(arena: &Arena, matrix: Expr, budget: &mut Budget) -> Option<Vec<Vec<Expr>>> {
    let (head, operands) = (arena.head(matrix), arena.operands(matrix));
    let mut clauses = match head {
        Head::And | Head::True => Vec::new(),
        Head::Or | Head::False => vec![Vec::new()],
        _ => return Some(vec![vec![matrix]]),
    };
    for &operand in operands {
        let mut factor = deeper(|| list_clauses(arena, operand, budget))?;
        budget.consume(factor.len())?;
        if head == Head::And {
            clauses.append(&mut factor);
            continue;
        }
        let get_size =
            |literals: &Vec<Expr>| literals.iter().map(|&literal| arena.size(literal)).sum::<usize>();
        let get_total_size = |clauses: &[Vec<Expr>]| clauses.iter().map(get_size).sum::<usize>();
        budget.consume(get_total_size(&factor).saturating_mul(clauses.len()))?;
        if let [only] = &factor[..] {
            clauses.iter_mut().for_each(|clause| clause.extend(only));
        } else {
            budget.consume(get_total_size(&clauses).saturating_mul(factor.len()))?;
            let extend = |clause: &Vec<Expr>| {
                factor.iter().map(|other| [&clause[..], other].concat()).collect::<Vec<_>>()
            };
            clauses = clauses.iter().flat_map(extend).collect();
        }
    }
    Some(clauses)
}

/// A flattened negation normal form without quantifiers, whose variables are universal.
pub struct Matrix {
    pub root: Expr,
    /// By literal: its rarest key in the matrix.
    pub literal_keys: FxHashMap<Expr, u64>,
    /// By large conjunction, then by key: the indices of the operands that a clause with that key may
    /// subsume.
    pub conjunct_indices: FxHashMap<Expr, FxHashMap<u64, Vec<usize>>>,
    key_counts: FxHashMap<u64, usize>,
}

impl Matrix {
    pub fn new(arena: &Arena, shapes: &mut ShapeHashes, root: Expr, budget: &mut Budget) -> Option<Self> {
        let (literal_keys, conjunct_indices, key_counts) = Default::default();
        let mut matrix = Self { root, literal_keys, conjunct_indices, key_counts };
        let (mut pending, mut literals) = (vec![root], Vec::new());
        while let Some(formula) = pending.pop() {
            match arena.head(formula) {
                Head::And | Head::Or | Head::True | Head::False => pending.extend(arena.operands(formula)),
                _ => literals.push((formula, list_keys(arena, shapes, formula))),
            }
        }
        literals
            .iter()
            .flat_map(|(_, keys)| keys)
            .for_each(|&key| *matrix.key_counts.entry(key).or_default() += 1);
        for (literal, keys) in literals {
            // Of equally rare keys, the last is that of the largest subterm.
            let rarest = keys.into_iter().rev().min_by_key(|key| matrix.key_counts[key])?;
            matrix.literal_keys.insert(literal, rarest);
        }
        matrix.index_conjunctions(arena, root, budget)?;
        Some(matrix)
    }

    /// Returns keys of which every clause that `formula` subsumes has at least one.
    fn index_conjunctions(&mut self, arena: &Arena, formula: Expr, budget: &mut Budget) -> Option<Vec<u64>> {
        if let Some(&key) = self.literal_keys.get(&formula) {
            return Some(vec![key]);
        }
        let operands = arena.operands(formula).iter();
        let keys = operands.map(|&operand| deeper(|| self.index_conjunctions(arena, operand, budget)));
        let keys = keys.collect::<Option<Vec<_>>>()?;
        budget.consume(keys.iter().map(Vec::len).sum::<usize>() / 16)?;
        if arena.head(formula) != Head::And {
            let count_occurrences =
                |keys: &Vec<u64>| keys.iter().map(|key| self.key_counts[key]).sum::<usize>();
            return Some(keys.into_iter().min_by_key(count_occurrences).unwrap_or_default());
        }
        if keys.len() > MAX_SCANNED_CONJUNCTS {
            let indices = self.conjunct_indices.entry(formula).or_default();
            for (index, keys) in keys.iter().enumerate() {
                keys.iter().for_each(|&key| indices.entry(key).or_default().push(index));
            }
        }
        Some(keys.concat())
    }
}

/// Whether `clause` has complementary literals, or says that two distinct objects differ.
pub fn is_tautology(arena: &Arena, shapes: &mut ShapeHashes, clause: &Clause) -> bool {
    let get_object = |term| match arena.head(term) {
        Head::Call(function, _)
            if arena.holds(term).contains(Holds::OBJECT) && arena.operands(term).is_empty() =>
        {
            Some((function, &arena.function(function).meaning))
        }
        _ => None,
    };
    let mut atoms = FxHashMap::default();
    clause.literals.iter().any(|&literal| {
        let (is_positive, atom) = split_literal(arena, literal);
        if let (false, Head::Equal, &[left, right]) = (is_positive, arena.head(atom), arena.operands(atom)) {
            match (get_object(left), get_object(right)) {
                (Some((left, Meaning::Object)), Some((right, Meaning::Object))) if left != right => {
                    return true;
                }
                (Some((_, Meaning::Numeral(left))), Some((_, Meaning::Numeral(right))))
                    if left.value != right.value =>
                {
                    return true;
                }
                _ => {}
            }
        }
        let shape = shapes.get(arena, atom);
        let complements: &Vec<Expr> = atoms.entry((!is_positive, shape)).or_default();
        let has_complement = (complements.iter().rev().take(MAX_SCANNED_CONJUNCTS))
            .any(|&other| are_alpha_equivalent(arena, other, atom));
        atoms.entry((is_positive, shape)).or_default().push(atom);
        has_complement
    })
}
