//! Terms and formulas: a head applied to arguments.

use premsel_logic::Operator::Apply;
use premsel_logic::typed::{Expr, Exprs, Former, Number, Type, Types, deeper};
use premsel_logic::{SymbolId, SymbolKind, TermId};

use super::{Checked, Checker, Fault, ill_typed};
use crate::FormulaErrorKind;

impl Checker<'_> {
    /// A term that must have the type `wanted`.
    #[inline]
    pub(super) fn expect(&mut self, term: TermId, wanted: Type) -> Checked<Expr> {
        let expr = self.term(term, Some(wanted))?;
        match self.arena.type_of(expr) {
            found if found == wanted => Ok(expr),
            found => self.mismatch(term, found, &self.arena.describe(wanted)),
        }
    }

    #[cold]
    pub(super) fn mismatch<T>(&self, term: TermId, found: Type, wanted: &str) -> Checked<T> {
        let (name, found) = (self.bank.symbols.spelling(self.bank.head(term)), self.arena.describe(found));
        let rest = if self.bank.arguments(term).is_empty() { "" } else { "(...)" };
        ill_typed(format_args!("`{name}{rest}` has the type {found}, where {wanted} is expected"))
    }

    /// `hint` is the type that the context wants, if it knows. The result may have another.
    pub(super) fn term(&mut self, term: TermId, hint: Option<Type>) -> Checked<Expr> {
        let bank = self.bank;
        if bank.operator(term) != Some(Apply) {
            return deeper(|| self.applied(term, &[], hint));
        }
        let (mut head, mut reversed) = (term, Vec::new());
        while let (Some(Apply), [function, arguments @ ..]) = (bank.operator(head), bank.arguments(head)) {
            reversed.extend(arguments.iter().rev());
            head = *function;
        }
        reversed.reverse();
        deeper(|| self.applied(head, &reversed, hint))
    }

    /// A term with more arguments, which `@` gave it.
    fn applied(&mut self, term: TermId, more: &[TermId], hint: Option<Type>) -> Checked<Expr> {
        let (bank, symbol) = (self.bank, self.bank.head(term));
        if let (Some(operator), operands @ [_, ..]) = (symbol.operator(), bank.arguments(term)) {
            let operation = self.operation(operator, operands, hint.filter(|_| more.is_empty()))?;
            return self.apply(symbol, operation, more);
        }
        let joined;
        let arguments = if more.is_empty() {
            bank.arguments(term)
        } else {
            joined = [bank.arguments(term), more].concat();
            &joined
        };
        let head = match bank.symbols.kind(symbol) {
            SymbolKind::Operator | SymbolKind::Defined => return self.built_in(symbol, arguments, hint),
            SymbolKind::Variable => self.variable(symbol)?,
            SymbolKind::Number => self.number(symbol, hint)?,
            SymbolKind::Plain | SymbolKind::Distinct => match self.scope.get(&symbol) {
                Some(&defined) => defined,
                None => return self.call(symbol, arguments, hint),
            },
        };
        self.apply(symbol, head, arguments)
    }

    fn variable(&mut self, name: SymbolId) -> Checked<Expr> {
        let spelled = || self.bank.symbols.name(name);
        match self.scope.get(&name) {
            Some(&variable) if self.arena.type_of(variable) == Type::KIND => {
                ill_typed(format_args!("the type `{}` is used where a value is expected", spelled()))
            }
            Some(&variable) => Ok(variable),
            None if self.dialect.is_clausal() => {
                let new = || self.arena.variable(self.bank.symbols.name(name), Type::INDIVIDUAL);
                Ok(*self.implicit.entry(name).or_insert_with(new))
            }
            None => Err(Fault::Here(
                FormulaErrorKind::Other,
                format!("has a variable that no quantifier binds: `{}`", spelled()),
            )
            .into()),
        }
    }

    /// In an untyped formula a numeral names an individual, unless a number is asked for.
    fn number(&mut self, numeral: SymbolId, hint: Option<Type>) -> Checked<Expr> {
        let number = Number::parse(self.bank.symbols.name(numeral));
        let number = number
            .map_err(|cause| Fault::Here(FormulaErrorKind::Other, format!("cannot be read: {cause}")))?;
        if self.dialect.is_typed() || hint.is_some_and(Type::is_numeric) {
            return Ok(self.arena.number(number));
        }
        let constant = self.numeral(number);
        Ok(self.arena.call(constant, Type::NO_ARGUMENTS, &[]))
    }

    fn call(&mut self, symbol: SymbolId, arguments: &[TermId], hint: Option<Type>) -> Checked<Expr> {
        let function = self.function(symbol, arguments.len(), hint == Some(Type::BOOLEAN))?;
        let count = self.arena.function(function).type_parameters.len();
        let Some((types, arguments)) = arguments.split_at_checked(count) else {
            let name = self.bank.symbols.spelling(symbol);
            return ill_typed(format_args!("`{name}` needs its {count} type arguments"));
        };
        let types = match types {
            [] => Type::NO_ARGUMENTS,
            _ => {
                let types: Types = types.iter().map(|&term| self.ty(term)).collect::<Checked<_>>()?;
                self.arena.make_type(Former::Arguments, &types)
            }
        };
        let ty = self.arena.instance_type(function, types);
        let arguments = self.arguments(symbol, ty, arguments)?;
        Ok(self.arena.call(function, types, &arguments))
    }

    pub(super) fn apply(&mut self, name: SymbolId, function: Expr, arguments: &[TermId]) -> Checked<Expr> {
        let arguments = self.arguments(name, self.arena.type_of(function), arguments)?;
        Ok(self.arena.apply(function, &arguments))
    }

    /// The arguments of something of type `ty`, which messages call `name`.
    fn arguments(&mut self, name: SymbolId, mut ty: Type, terms: &[TermId]) -> Checked<Exprs> {
        let (symbols, mut arguments) = (&self.bank.symbols, Exprs::new());
        for &term in terms {
            let Some((parameter, result)) = self.arena.arrow(ty) else {
                return ill_typed(format_args!(
                    "`{}` has more arguments than its type",
                    symbols.spelling(name)
                ));
            };
            let argument = self.term(term, Some(parameter))?;
            if self.arena.type_of(argument) != parameter {
                let (wanted, name) = (self.arena.describe(parameter), symbols.spelling(name));
                let wanted = format!("{wanted}, as argument {} of `{name}`,", arguments.len() + 1);
                return self.mismatch(term, self.arena.type_of(argument), &wanted);
            }
            arguments.push(argument);
            ty = result;
        }
        if !self.is_higher_order() && self.arena.arrow(ty).is_some() {
            return ill_typed(format_args!("`{}` has fewer arguments than its type", symbols.spelling(name)));
        }
        Ok(arguments)
    }

    /// Terms that must all have one type. Those that can take theirs from the others come last.
    pub(super) fn alike(&mut self, terms: &[TermId], hint: Option<Type>) -> Checked<Exprs> {
        let Some(&fallback) = terms.first() else { return Ok(Exprs::new()) };
        let leader = terms.iter().position(|&term| !self.is_flexible(term));
        let first = self.term(leader.map_or(fallback, |place| terms[place]), hint)?;
        let ty = self.arena.type_of(first);
        let each =
            |(place, &term)| if place == leader.unwrap_or(0) { Ok(first) } else { self.expect(term, ty) };
        terms.iter().enumerate().map(each).collect()
    }

    /// Whether a term's type depends on where it stands.
    fn is_flexible(&self, term: TermId) -> bool {
        let symbol = self.bank.head(term);
        match self.bank.kind(term) {
            SymbolKind::Plain => {
                self.document.declarations(symbol).is_empty() && !self.scope.contains_key(&symbol)
            }
            SymbolKind::Number => !self.dialect.is_typed(),
            SymbolKind::Operator | SymbolKind::Defined => {
                self.bank.arguments(term).is_empty() && !self.is_truth(term)
            }
            SymbolKind::Variable | SymbolKind::Distinct => false,
        }
    }

    fn is_truth(&self, term: TermId) -> bool {
        use premsel_logic::Operator::{False, True};
        matches!(self.bank.operator(term), Some(True | False))
    }
}
