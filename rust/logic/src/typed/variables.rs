//! Free variables, and substitution for them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Arena, Expr, Former, Head, Holds, Type, Types, deeper};

#[derive(Clone, Default)]
pub struct Substitution {
    pub types: FxHashMap<Expr, Type>,
    pub terms: FxHashMap<Expr, Expr>,
}

impl Substitution {
    pub fn of_types(types: impl IntoIterator<Item = (Expr, Type)>) -> Self {
        Self { types: types.into_iter().collect(), terms: FxHashMap::default() }
    }

    /// Runs `inside` while some variables have other values.
    pub fn within<T>(&mut self, values: &[(Expr, Expr)], inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer: Vec<_> = values.iter().map(|&(old, new)| (old, self.terms.insert(old, new))).collect();
        let result = inside(self);
        for (variable, value) in outer.into_iter().rev() {
            self.terms.remove(&variable);
            self.terms.extend(value.map(|value| (variable, value)));
        }
        result
    }
}

#[derive(Default)]
struct Scan {
    /// By variable: the binders of it that are open.
    binders: FxHashMap<Expr, u32>,
    free: FxHashSet<Expr>,
}

impl Scan {
    fn meet(&mut self, variable: Expr) {
        if self.binders.get(&variable).is_none_or(|&open| open == 0) {
            self.free.insert(variable);
        }
    }
}

impl Arena {
    /// The type variables first, and otherwise from the oldest.
    pub fn free_variables(&self, exprs: &[Expr]) -> Vec<Expr> {
        let mut scan = Scan::default();
        exprs.iter().for_each(|&expr| self.scan(expr, &mut scan));
        let mut free: Vec<_> = scan.free.into_iter().collect();
        free.sort_unstable_by_key(|&variable| (self.type_of(variable) != Type::KIND, variable));
        free
    }

    fn scan(&self, expr: Expr, scan: &mut Scan) {
        if !self.holds(expr).intersects(Holds::VARIABLE | Holds::TYPE_VARIABLE) {
            return;
        }
        let (head, operands) = (self.head(expr), self.operands(expr));
        match head {
            Head::Variable(_) => {
                scan.meet(expr);
                self.each_type_variable(self.type_of(expr), &mut |variable| scan.meet(variable));
            }
            Head::Call(_, types) => self.each_type_variable(types, &mut |variable| scan.meet(variable)),
            _ => {}
        }
        let bound = &operands[..head.bound(operands.len())];
        bound.iter().for_each(|&variable| *scan.binders.entry(variable).or_default() += 1);
        operands.iter().for_each(|&operand| deeper(|| self.scan(operand, scan)));
        bound.iter().for_each(|&variable| *scan.binders.entry(variable).or_default() -= 1);
    }

    pub fn each_type_variable(&self, ty: Type, visit: &mut impl FnMut(Expr)) {
        match self.former(ty) {
            _ if self.is_ground(ty) => {}
            Former::Variable(variable) => visit(variable),
            _ => self.type_parts(ty).iter().for_each(|&part| deeper(|| self.each_type_variable(part, visit))),
        }
    }

    pub fn substitute_type(&mut self, ty: Type, substitution: &Substitution) -> Type {
        match self.former(ty) {
            _ if self.is_ground(ty) || substitution.types.is_empty() => ty,
            Former::Variable(variable) => substitution.types.get(&variable).copied().unwrap_or(ty),
            former => {
                let mut parts = Types::from(self.type_parts(ty));
                parts
                    .iter_mut()
                    .for_each(|part| *part = deeper(|| self.substitute_type(*part, substitution)));
                self.make_type(former, &parts)
            }
        }
    }

    /// A new variable with the same name, and with its type substituted.
    pub fn renew(&mut self, variable: Expr, substitution: &Substitution) -> Expr {
        let ty = self.substitute_type(self.type_of(variable), substitution);
        self.push(self.head(variable), ty, &[])
    }

    /// Each binder gets new term variables, so that none captures a variable of a value.
    pub fn substitute(&mut self, expr: Expr, substitution: &mut Substitution) -> Expr {
        if !self.holds(expr).intersects(Holds::VARIABLE | Holds::TYPE_VARIABLE) {
            return expr;
        }
        let (mut head, mut operands) = self.open(expr);
        match &mut head {
            Head::Variable(_) => return substitution.terms.get(&expr).copied().unwrap_or(expr),
            Head::Call(_, types) => *types = self.substitute_type(*types, substitution),
            _ => {}
        }
        let mut renewed = Vec::new();
        for &variable in &operands[..head.bound(operands.len())] {
            if self.type_of(variable) != Type::KIND {
                renewed.push((variable, self.renew(variable, substitution)));
            }
        }
        substitution.within(&renewed, |substitution| {
            operands
                .iter_mut()
                .for_each(|operand| *operand = deeper(|| self.substitute(*operand, substitution)));
        });
        self.make(head, &operands)
    }
}
