//! Connectives, equality, arithmetic and the other symbols whose meaning TPTP fixes.
//!
//! In THF any of them may lack arguments. It then becomes a lambda, so later code meets them only
//! with all their operands.

use premsel_logic::Operator::{self, *};
use premsel_logic::typed::{Arithmetic, Expr, Exprs, Former, Head, Type, Types};
use premsel_logic::{SymbolId, SymbolKind, TermId};

use super::{Checked, Checker, ill_typed, unsupported};

/// A built-in symbol that can be curried.
#[derive(Clone, Copy)]
enum BuiltIn {
    Connective(Operator),
    Equality {
        holds: bool,
    },
    /// `!!`, `??`, `@@+` or `@@-`: a binder that takes a predicate.
    Binder(Head),
    Conditional,
    Arithmetic(Arithmetic),
}

impl BuiltIn {
    fn arity(self) -> usize {
        match self {
            Self::Connective(True | False) => 0,
            Self::Connective(Not) | Self::Binder(_) => 1,
            Self::Connective(_) | Self::Equality { .. } => 2,
            Self::Conditional => 3,
            Self::Arithmetic(operation) => operation.arity(),
        }
    }

    /// How many operands at the start are formulas. The others share one type.
    fn formulas(self) -> usize {
        match self {
            Self::Connective(_) => self.arity(),
            Self::Conditional => 1,
            _ => 0,
        }
    }
}

impl Checker<'_> {
    /// An operator that is written between or before its operands.
    pub(super) fn operation(
        &mut self,
        operator: Operator,
        operands: &[TermId],
        hint: Option<Type>,
    ) -> Checked<Expr> {
        match (operator, operands) {
            (Forall, _) => self.binder(Head::Forall, operands, hint),
            (Exists, _) => self.binder(Head::Exists, operands, hint),
            (Lambda, _) => self.binder(Head::Lambda, operands, hint),
            (Choice, _) => self.binder(Head::Choice, operands, hint),
            (Description, _) => self.binder(Head::Description, operands, hint),
            (Let, &[types, definitions, body]) => self.local_definitions(types, definitions, body, hint),
            (Tuple, _) => self.tuple(operands, hint),
            (Sequent, &[left, right]) => self.sequent(left, right),
            (And | Or, _) => {
                let operands = self.formulas(operands)?;
                Ok(self.connect(operator, &operands))
            }
            (Equal, [_, _]) => {
                let sides = self.alike(operands, None)?;
                Ok(self.equation(sides[0], sides[1]))
            }
            _ => self.built_in(operator.symbol(), operands, hint),
        }
    }

    fn formulas(&mut self, terms: &[TermId]) -> Checked<Exprs> {
        terms.iter().map(|&term| self.expect(term, Type::BOOLEAN)).collect()
    }

    fn equation(&mut self, left: Expr, right: Expr) -> Expr {
        self.has_spelled_out |= !self.is_higher_order() && self.arena.type_of(left) == Type::BOOLEAN;
        self.arena.equal(left, right)
    }

    fn connect(&mut self, connective: Operator, operands: &[Expr]) -> Expr {
        let (head, is_negated) = match connective {
            ImpliedBy => return self.arena.implies(operands[1], operands[0]),
            True => (Head::True, false),
            False => (Head::False, false),
            Not => (Head::Not, false),
            Implies => (Head::Implies, false),
            And | Nand => (Head::And, connective == Nand),
            Or | Nor => (Head::Or, connective == Nor),
            _ => (Head::Iff, connective == Xor),
        };
        let formula = self.arena.make(head, operands);
        if is_negated { self.arena.not(formula) } else { formula }
    }

    fn tuple(&mut self, terms: &[TermId], hint: Option<Type>) -> Checked<Expr> {
        let hints = hint.filter(|&ty| self.arena.former(ty) == Former::Tuple);
        let mut components = Exprs::new();
        for (place, &term) in terms.iter().enumerate() {
            components
                .push(self.term(term, hints.and_then(|ty| self.arena.type_parts(ty).get(place).copied()))?);
        }
        Ok(self.arena.make(Head::Tuple, &components))
    }

    fn sequent(&mut self, left: TermId, right: TermId) -> Checked<Expr> {
        let bank = self.bank;
        if [left, right].iter().any(|&side| bank.operator(side) != Some(Tuple)) {
            return ill_typed("each side of `-->` must be a list of formulas");
        }
        let operands = self.formulas(&[bank.arguments(left), bank.arguments(right)].concat())?;
        Ok(self.arena.make(Head::Sequent(bank.arguments(left).len() as u32), &operands))
    }

    /// An operator or a `$word`, with whatever arguments it has.
    pub(super) fn built_in(
        &mut self,
        symbol: SymbolId,
        arguments: &[TermId],
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let name = self.bank.symbols.name(symbol);
        let built_in = match (symbol.operator(), name) {
            (Some(Tuple), _) if arguments.is_empty() => return self.tuple(&[], hint),
            (Some(operator @ (True | False)), _) => BuiltIn::Connective(operator),
            (Some(operator), _) if operator.is_connective() => BuiltIn::Connective(operator),
            (Some(Equal | EqualConstant), _) => BuiltIn::Equality { holds: true },
            (Some(Unequal), _) => BuiltIn::Equality { holds: false },
            (Some(ForallConstant), _) => BuiltIn::Binder(Head::Forall),
            (Some(ExistsConstant), _) => BuiltIn::Binder(Head::Exists),
            (Some(ChoiceConstant), _) => BuiltIn::Binder(Head::Choice),
            (Some(DescriptionConstant), _) => BuiltIn::Binder(Head::Description),
            (Some(IfThenElse), _) | (_, "$ite_t" | "$ite_f") => BuiltIn::Conditional,
            (_, "$distinct") if !arguments.is_empty() => {
                let operands = self.alike(arguments, None)?;
                return Ok(self.arena.make(Head::Distinct, &operands));
            }
            (_, "$let_tt" | "$let_tf" | "$let_ft" | "$let_ff") => return self.older_let(arguments, hint),
            _ => match Arithmetic::from_keyword(name) {
                Some(operation) => BuiltIn::Arithmetic(operation),
                None => return unsupported(format_args!("`{name}`")),
            },
        };
        self.curried(symbol, built_in, arguments, hint)
    }

    /// Whether a term can only be a type. TH1 gives `!!` and its like a type argument, and TH0 does not.
    fn is_type(&mut self, term: TermId) -> Checked<bool> {
        let symbol = self.bank.head(term);
        Ok(match self.bank.kind(term) {
            SymbolKind::Variable => {
                self.scope.get(&symbol).is_some_and(|&it| self.arena.type_of(it) == Type::KIND)
            }
            SymbolKind::Plain => self.declarations(symbol)?.constructor.is_some(),
            SymbolKind::Defined => matches!(self.bank.name(term), "$i" | "$o" | "$int" | "$rat" | "$real"),
            _ => self.bank.operator(term) == Some(Arrow),
        })
    }

    fn curried(
        &mut self,
        symbol: SymbolId,
        built_in: BuiltIn,
        mut terms: &[TermId],
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let (name, arity) = (self.bank.symbols.name(symbol), built_in.arity());
        // The type of the operands that are not formulas.
        let mut shared = None;
        if let (BuiltIn::Equality { .. } | BuiltIn::Binder(_), &[first, ref rest @ ..]) = (built_in, terms)
            && self.is_type(first)?
        {
            let ty = self.ty(first)?;
            let is_binder = matches!(built_in, BuiltIn::Binder(_));
            (shared, terms) =
                (Some(if is_binder { self.arena.function_type(&[ty], Type::BOOLEAN) } else { ty }), rest);
        }
        if terms.len() != arity && !self.is_higher_order() {
            return ill_typed(format_args!("`{name}` takes {arity} arguments, not {}", terms.len()));
        }
        let (given, more) = terms.split_at(terms.len().min(arity));
        let (formulas, others) = given.split_at(given.len().min(built_in.formulas()));
        let mut operands = self.formulas(formulas)?;
        match shared {
            Some(ty) => {
                others.iter().try_for_each(|&term| self.expect(term, ty).map(|it| operands.push(it)))?
            }
            None => {
                operands.extend(self.alike(others, Self::operand_hint(built_in, hint, terms.len() == arity))?)
            }
        }
        shared = shared.or(operands.get(built_in.formulas()).map(|&operand| self.arena.type_of(operand)));

        let expected = hint.map_or(Types::new(), |ty| self.arena.uncurried(ty, arity).0);
        let mut missing = Exprs::new();
        for place in given.len()..arity {
            let known = if place < built_in.formulas() { Some(Type::BOOLEAN) } else { shared };
            let Some(ty) = known.or(expected.get(missing.len()).copied()) else {
                return ill_typed(format_args!("nothing here tells the type of `{name}`"));
            };
            shared = shared.or((place >= built_in.formulas()).then_some(ty));
            missing.push(self.arena.variable("X", ty));
        }
        operands.extend(&missing);
        self.has_spelled_out |= !missing.is_empty();
        let body = self.complete(name, built_in, &operands)?;
        let function = self.arena.bind(Head::Lambda, &missing, body);
        self.apply(symbol, function, more)
    }

    fn operand_hint(built_in: BuiltIn, hint: Option<Type>, is_complete: bool) -> Option<Type> {
        match built_in {
            BuiltIn::Conditional => hint.filter(|_| is_complete),
            // Any numeric type makes an untyped numeral a number.
            BuiltIn::Arithmetic(_) => Some(Type::INTEGER),
            _ => None,
        }
    }

    /// A built-in symbol with all its operands.
    fn complete(&mut self, name: &str, built_in: BuiltIn, operands: &[Expr]) -> Checked<Expr> {
        let ty = operands.last().map_or(Type::BOOLEAN, |&last| self.arena.type_of(last));
        Ok(match built_in {
            BuiltIn::Connective(connective) => self.connect(connective, operands),
            BuiltIn::Conditional => self.arena.make(Head::Conditional, operands),
            BuiltIn::Equality { holds } => {
                self.has_spelled_out = true;
                let equation = self.equation(operands[0], operands[1]);
                if holds { equation } else { self.arena.not(equation) }
            }
            BuiltIn::Binder(binder) => {
                let Some((element, Type::BOOLEAN)) = self.arena.arrow(ty) else {
                    return ill_typed(format_args!(
                        "`{name}` takes a predicate, not {}",
                        self.arena.describe(ty)
                    ));
                };
                self.has_spelled_out = true;
                let variable = self.arena.variable("X", element);
                let body = self.arena.apply(operands[0], &[variable]);
                self.arena.bind(binder, &[variable], body)
            }
            BuiltIn::Arithmetic(_) if !ty.is_numeric() => {
                return ill_typed(format_args!("`{name}` takes numbers, not {}", self.arena.describe(ty)));
            }
            BuiltIn::Arithmetic(Arithmetic::Quotient) if ty == Type::INTEGER => {
                let to_rational = Head::Arithmetic(Arithmetic::ToRational);
                let operands: Exprs =
                    operands.iter().map(|&it| self.arena.make(to_rational, &[it])).collect();
                self.arena.make(Head::Arithmetic(Arithmetic::Quotient), &operands)
            }
            BuiltIn::Arithmetic(operation) => self.arena.make(Head::Arithmetic(operation), operands),
        })
    }
}
