//! Hashes of expressions that ignore their variables. They only narrow a search; a match decides.

use std::hash::{Hash, Hasher};

use premsel_logic::typed::{Arena, Expr, Head};
use rustc_hash::FxHasher;

pub fn compute_hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Serves one arena, which may grow.
#[derive(Default)]
pub struct ShapeHashes(Vec<u64>);

impl ShapeHashes {
    pub fn get(&mut self, arena: &Arena, expr: Expr) -> u64 {
        // Operands have smaller ids than their parents.
        for next in (self.0.len()..=expr.index()).map(Expr::new) {
            let head = if arena.is_variable(next) { Head::Variable(0) } else { arena.head(next) };
            let operands = arena.operands(next).iter().map(|operand| self.0[operand.index()]);
            self.0.push(operands.fold(compute_hash(head), |hash, operand| compute_hash((hash, operand))));
        }
        self.0[expr.index()]
    }
}
