//! E before 3.0 does not declare the Skolem symbols of a many-sorted proof, so this infers their types.
//! It is not trusted: the type checker reads the result like any other declarations.

use indexmap::IndexMap;
use premsel_logic::{Bank, Operator, SymbolId, SymbolKind, TermId};
use premsel_problem::{Builder, Dialect, Document, Role};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A position in the type of a term.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    /// A known sort.
    Sort(TermId),
    /// An argument of a symbol that has no declaration, or with the index `arity` its result.
    Unknown { symbol: SymbolId, index: usize },
}

struct SortInference<'a> {
    document: &'a Document,
    individual: TermId,
    boolean: TermId,
    /// The symbols without a declaration, with their arities.
    arities: IndexMap<SymbolId, usize, FxBuildHasher>,
    /// The parent of each slot in a union-find forest. A known sort is always a root.
    parents: FxHashMap<Slot, Slot>,
}

impl SortInference<'_> {
    fn find_root(&mut self, slot: Slot) -> Slot {
        let path: Vec<_> =
            std::iter::successors(Some(slot), |slot| self.parents.get(slot).copied()).collect();
        let (&root, descendants) = path.split_last().expect("the path starts at `slot`");
        self.parents.extend(descendants.iter().map(|&descendant| (descendant, root)));
        root
    }

    fn unify(&mut self, left: Slot, right: Slot) {
        match (self.find_root(left), self.find_root(right)) {
            (unknown @ Slot::Unknown { .. }, other) | (other, unknown @ Slot::Unknown { .. })
                if unknown != other =>
            {
                self.parents.insert(unknown, other);
            }
            _ => {}
        }
    }

    /// The slot of the argument `index` of `term`, or of its result if `index` is its arity.
    fn get_slot(&self, term: TermId, index: usize) -> Slot {
        let (bank, symbol) = (&self.document.bank, self.document.bank.head(term));
        if self.arities.contains_key(&symbol) {
            return Slot::Unknown { symbol, index };
        }
        let declared = self.document.declared_types(symbol).next().map(|ty| list_sorts(bank, ty));
        let sort = bank.variable_type(term).or_else(|| declared?.get(index).copied());
        Slot::Sort(sort.unwrap_or(self.individual))
    }

    fn constrain(&mut self, term: TermId) {
        let bank = &self.document.bank;
        let get_result = |this: &Self, term| this.get_slot(term, bank.arguments(term).len());
        match (bank.operator(term), bank.arguments(term)) {
            (Some(Operator::Equal), &[left, right]) => {
                self.unify(get_result(self, left), get_result(self, right))
            }
            (Some(_), operands) => {
                let formulas = operands.iter().filter(|&&operand| !bank.is_variable(operand));
                formulas.for_each(|&formula| self.unify(get_result(self, formula), Slot::Sort(self.boolean)));
            }
            (None, arguments) => {
                for (index, &argument) in arguments.iter().enumerate() {
                    self.unify(self.get_slot(term, index), get_result(self, argument));
                }
            }
        }
    }
}

/// The argument sorts of a first-order type, and then its result.
fn list_sorts(bank: &Bank, ty: TermId) -> Vec<TermId> {
    let (mut pending, mut sorts) = (vec![ty], Vec::new());
    while let Some(ty) = pending.pop() {
        match bank.operator(ty) {
            Some(Operator::Arrow | Operator::Product) => pending.extend(bank.arguments(ty).iter().rev()),
            _ => sorts.push(ty),
        }
    }
    sorts
}

/// Declares each plain symbol that the statements at `positions` use without a declaration, unless it
/// `has_fixed_type`, or needs the default type.
pub fn declare_new_symbols(
    builder: &mut Builder,
    positions: &[u32],
    has_fixed_type: impl Fn(SymbolId) -> bool,
) {
    let [individual, boolean] = ["$i", "$o"].map(|name| builder.term(SymbolKind::Defined, name, &[]));
    let (document, bank) = (builder.document(), &builder.document().bank);
    let statements = positions.iter().map(|&position| document.statement(position));
    if !statements.clone().any(|statement| matches!(statement.dialect, Dialect::Tff | Dialect::Tcf)) {
        return;
    }
    let formulas: Vec<_> = statements.map(|statement| statement.formula).collect();
    let terms = bank.subterms(formulas.iter().copied());
    let is_new = |&&term: &&TermId| {
        let symbol = bank.head(term);
        bank.kind(term) == SymbolKind::Plain
            && !has_fixed_type(symbol)
            && document.declarations(symbol).is_empty()
    };
    let arities =
        terms.iter().filter(is_new).map(|&term| (bank.head(term), bank.arguments(term).len())).collect();
    let mut inference =
        SortInference { document, individual, boolean, arities, parents: FxHashMap::default() };
    terms.iter().for_each(|&term| inference.constrain(term));
    for formula in formulas {
        inference.unify(inference.get_slot(formula, bank.arguments(formula).len()), Slot::Sort(boolean));
    }
    let mut signatures = Vec::new();
    for (symbol, arity) in inference.arities.clone() {
        let get_sort = |index| match inference.find_root(Slot::Unknown { symbol, index }) {
            Slot::Sort(sort) => sort,
            Slot::Unknown { .. } => individual,
        };
        signatures.push((symbol, (0..=arity).map(get_sort).collect::<Vec<_>>()));
    }
    signatures.retain(|(_, sorts)| sorts.iter().any(|&sort| sort != individual && sort != boolean));
    for (symbol, sorts) in signatures {
        let ty = sorts
            .into_iter()
            .rev()
            .reduce(|result, argument| builder.operation(Operator::Arrow, &[argument, result]));
        let constant = builder.bank().apply(symbol, &[]);
        let typing = builder.operation(Operator::Typed, &[constant, ty.expect("a signature has a result")]);
        builder.push("inferred_type", Dialect::Tff, Role::TYPE, typing);
    }
}
