//! One operator-precedence parser reads the formulas, terms and types of every dialect. It keeps
//! its own stacks, so nesting is limited only by memory.

use premsel_logic::Operator::{self, *};
use premsel_logic::spelling::unquote;
use premsel_logic::{Bank, SymbolId, SymbolKind, TermId};
use premsel_problem::Dialect;

use crate::lexer::{Cursor, Lexeme, Parsed};

/// `(f @ a) @ b` becomes `f(a,b)` by copying arguments; past this many it stays nested.
const MAX_COPIED_ARGUMENTS: usize = 64;
/// Negation and binders take a unit: more than an equation's side, less than an application.
const PREFIX: u8 = 6;

/// Something begun and not yet finished. Its operands so far are `operands[base..]`.
#[derive(Clone, Copy)]
struct Frame {
    kind: Kind,
    base: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Group,
    Call(SymbolId),
    List,
    Variables(Operator),
    TypeOf(SymbolId),
    Prefix(Operator),
    Infix(Operator),
}

fn precedence(operator: Operator) -> Option<u8> {
    Some(match operator {
        Typed | Assign | Identical | Subtype | Sequent => 1,
        And | Or | Implies | ImpliedBy | Iff | Xor | Nor | Nand => 2,
        Arrow => 3,
        Product | Union => 4,
        Apply => 5,
        Equal | Unequal => 7,
        _ => return None,
    })
}

fn first_dialect_with(operator: Operator) -> Dialect {
    match operator {
        Equal | Unequal | Forall | Exists => Dialect::Cnf,
        _ if operator.is_connective() => Dialect::Cnf,
        Sequent => Dialect::Fof,
        Typed | Assign | Identical | Subtype | Arrow | Product | ForallType | ExistsType | Tuple => {
            Dialect::Tcf
        }
        _ => Dialect::Thf,
    }
}

#[derive(Default)]
pub struct FormulaParser {
    frames: Vec<Frame>,
    operands: Vec<TermId>,
    /// By symbol: the variable that the name means here.
    scope: Vec<Option<TermId>>,
    shadowed: Vec<(SymbolId, Option<TermId>)>,
    dialect: Dialect,
    /// The variables `A` to `Z`, which are half of all the names in some libraries.
    letters: [Option<SymbolId>; 26],
}

impl FormulaParser {
    /// Reads up to the first lexeme that cannot continue the formula.
    pub fn parse(&mut self, cursor: &mut Cursor, bank: &mut Bank, dialect: Dialect) -> Parsed<TermId> {
        self.dialect = dialect;
        self.begin(Kind::Whole);
        loop {
            self.operand(cursor, bank)?;
            if !self.after_operand(cursor, bank)? {
                self.frames.pop();
                return Ok(self.operands.pop().expect("a formula was read"));
            }
        }
    }

    #[inline]
    fn begin(&mut self, kind: Kind) {
        self.frames.push(Frame { kind, base: self.operands.len() });
    }

    #[inline]
    fn top(&self) -> Frame {
        self.frames[self.frames.len() - 1]
    }

    #[inline]
    fn finish(&mut self, bank: &mut Bank, head: SymbolId) {
        let base = self.top().base;
        let term = bank.apply(head, &self.operands[base..]);
        self.frames.pop();
        self.operands.truncate(base);
        self.operands.push(term);
    }

    #[inline]
    fn allow(&self, cursor: &Cursor, operator: Operator) -> Parsed<()> {
        if self.dialect >= first_dialect_with(operator) {
            return Ok(());
        }
        Err(cursor.fault(format!("`{}` is not allowed in {}", cursor.text(), self.dialect.keyword())))
    }

    #[inline]
    fn variable_name(&mut self, bank: &mut Bank, name: &str) -> SymbolId {
        let mut intern = || bank.symbols.intern(SymbolKind::Variable, name);
        match name.as_bytes() {
            [letter] => *self.letters[usize::from(letter - b'A')].get_or_insert_with(intern),
            _ => intern(),
        }
    }

    /// Reads through opening brackets and prefixes until one operand is complete.
    fn operand(&mut self, cursor: &mut Cursor, bank: &mut Bank) -> Parsed<()> {
        loop {
            let (lexeme, text) = (cursor.current, cursor.text());
            let constant = match lexeme {
                Lexeme::Word | Lexeme::Defined | Lexeme::Quoted | Lexeme::Backquoted | Lexeme::Keyword(_) => {
                    let symbol = match lexeme {
                        Lexeme::Word => bank.symbols.intern(SymbolKind::Plain, text),
                        Lexeme::Quoted => bank.symbols.intern(SymbolKind::Plain, &unquote(text)),
                        Lexeme::Backquoted => bank.symbols.intern(SymbolKind::Plain, &text[1..]),
                        Lexeme::Keyword(operator) => operator.symbol(),
                        _ => bank.symbols.intern(SymbolKind::Defined, text),
                    };
                    cursor.advance();
                    if cursor.accept(Lexeme::Open) {
                        self.begin(Kind::Call(symbol));
                        continue;
                    }
                    symbol
                }
                Lexeme::Number => {
                    cursor.advance();
                    bank.symbols.intern(SymbolKind::Number, text.trim_start_matches('+'))
                }
                Lexeme::Distinct => {
                    cursor.advance();
                    bank.symbols.intern(SymbolKind::Distinct, &unquote(text))
                }
                Lexeme::Variable => {
                    cursor.advance();
                    let name = self.variable_name(bank, text);
                    let bound = self.scope.get(name.index()).copied().flatten();
                    self.operands.push(bound.unwrap_or_else(|| bank.variable(name, None)));
                    return Ok(());
                }
                Lexeme::Open => {
                    cursor.advance();
                    self.begin(Kind::Group);
                    continue;
                }
                Lexeme::OpenList if self.dialect != Dialect::Cnf => {
                    cursor.advance();
                    if !cursor.accept(Lexeme::CloseList) {
                        self.begin(Kind::List);
                        continue;
                    }
                    Tuple.symbol()
                }
                Lexeme::Operator(operator) => match self.leading_operator(cursor, bank, operator)? {
                    true => continue,
                    false => operator.symbol(),
                },
                _ => return Err(cursor.unexpected("a formula or term")),
            };
            self.operands.push(bank.apply(constant, &[]));
            return Ok(());
        }
    }

    /// Returns whether the operator is a prefix. In THF it may be a term instead, as in `(&)`.
    fn leading_operator(&mut self, cursor: &mut Cursor, bank: &mut Bank, operator: Operator) -> Parsed<bool> {
        let is_higher_order = self.dialect == Dialect::Thf;
        let is_infix = precedence(operator).is_some();
        let is_term = is_higher_order && (operator.is_connective() || matches!(operator, Equal | Unequal));
        if is_infix && !(is_term && self.top().kind == Kind::Group) {
            return Err(cursor.unexpected("a formula or term"));
        }
        self.allow(cursor, operator)?;
        cursor.advance();
        let stands_alone = matches!(cursor.current, Lexeme::Close | Lexeme::Operator(Apply));
        if operator.is_binder() {
            cursor.expect(Lexeme::OpenList, "`[` and variables")?;
            self.begin(Kind::Variables(operator));
            self.variables(cursor, bank)?;
        } else if operator == Not && !(is_term && stands_alone) {
            self.begin(Kind::Prefix(Not));
        } else if is_infix && !stands_alone {
            return Err(cursor.unexpected("`)`"));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Reads a binder's variables, up to a variable's type or the body.
    fn variables(&mut self, cursor: &mut Cursor, bank: &mut Bank) -> Parsed<()> {
        loop {
            let name = cursor.text();
            cursor.expect(Lexeme::Variable, "a variable")?;
            let name = self.variable_name(bank, name);
            if cursor.current == Lexeme::Operator(Typed) {
                self.allow(cursor, Typed)?;
                cursor.advance();
                self.begin(Kind::TypeOf(name));
                return Ok(());
            }
            if !self.bind(cursor, name, bank.variable(name, None))? {
                return Ok(());
            }
        }
    }

    /// Brings a variable into scope, and returns whether another follows.
    fn bind(&mut self, cursor: &mut Cursor, name: SymbolId, variable: TermId) -> Parsed<bool> {
        if self.scope.len() <= name.index() {
            self.scope.resize(name.index() + 1, None);
        }
        self.shadowed.push((name, self.scope[name.index()].replace(variable)));
        self.operands.push(variable);
        if cursor.accept(Lexeme::Comma) {
            return Ok(true);
        }
        cursor.expect(Lexeme::CloseList, "`,` or `]`")?;
        cursor.expect(Lexeme::Operator(Typed), "`:`")?;
        if let Some(frame) = self.frames.last_mut()
            && let Kind::Variables(binder) = frame.kind
        {
            frame.kind = Kind::Prefix(binder);
        }
        Ok(false)
    }

    /// Reads closing brackets and an infix operator or comma. Returns whether an operand follows.
    fn after_operand(&mut self, cursor: &mut Cursor, bank: &mut Bank) -> Parsed<bool> {
        loop {
            if let Lexeme::Operator(operator) = cursor.current
                && let Some(level) = precedence(operator)
            {
                self.infix(cursor, bank, operator, level)?;
                return Ok(true);
            }
            self.reduce_above(bank, 0);
            match self.top().kind {
                Kind::Call(_) | Kind::List if cursor.accept(Lexeme::Comma) => return Ok(true),
                Kind::Call(head) => {
                    cursor.expect(Lexeme::Close, "`,` or `)`")?;
                    self.finish(bank, head);
                }
                Kind::List => {
                    cursor.expect(Lexeme::CloseList, "`,` or `]`")?;
                    self.finish(bank, Tuple.symbol());
                }
                Kind::Group => {
                    cursor.expect(Lexeme::Close, "a connective or `)`")?;
                    self.frames.pop();
                }
                Kind::TypeOf(name) => {
                    self.frames.pop();
                    let variable = bank.variable(name, self.operands.pop());
                    if self.bind(cursor, name, variable)? {
                        self.variables(cursor, bank)?;
                    }
                    return Ok(true);
                }
                _ => return Ok(false),
            }
        }
    }

    fn infix(&mut self, cursor: &mut Cursor, bank: &mut Bank, operator: Operator, level: u8) -> Parsed<()> {
        self.allow(cursor, operator)?;
        self.reduce_above(bank, level);
        match self.top().kind {
            Kind::Infix(open) if open == operator && matches!(open, And | Or | Apply | Product | Union) => {}
            Kind::Infix(open) if open != Arrow && precedence(open) == Some(level) => {
                let (open, next) = (open.text(), operator.text());
                return Err(
                    cursor.fault(format!("`{open}` followed by `{next}` is ambiguous; add parentheses"))
                );
            }
            _ => self.frames.push(Frame { kind: Kind::Infix(operator), base: self.operands.len() - 1 }),
        }
        cursor.advance();
        Ok(())
    }

    /// Finishes the open operators that bind more tightly than `level`.
    #[inline]
    fn reduce_above(&mut self, bank: &mut Bank, level: u8) {
        loop {
            let Frame { kind, base } = self.top();
            match kind {
                Kind::Prefix(operator) if PREFIX > level => {
                    for _ in base + 1..self.operands.len() {
                        let (name, outer) = self.shadowed.pop().expect("a binder's variable is in scope");
                        self.scope[name.index()] = outer;
                    }
                    self.finish(bank, operator.symbol());
                }
                Kind::Infix(operator) if precedence(operator) > Some(level) => match operator {
                    Apply => self.finish_application(bank, base),
                    Unequal => {
                        self.finish(bank, Equal.symbol());
                        self.operands[base] = bank.apply(Not.symbol(), &self.operands[base..]);
                    }
                    _ => self.finish(bank, operator.symbol()),
                },
                _ => return,
            }
        }
    }

    /// `f @ a @ b` becomes the ordinary term `f(a,b)`. Any other head stays under `@`.
    fn finish_application(&mut self, bank: &mut Bank, base: usize) {
        let function = self.operands[base];
        let head = bank.head(function);
        let takes_more = head == Apply.symbol()
            || matches!(bank.symbols.kind(head), SymbolKind::Plain | SymbolKind::Defined);
        if !takes_more || bank.arguments(function).len() > MAX_COPIED_ARGUMENTS {
            return self.finish(bank, Apply.symbol());
        }
        self.operands.splice(base..=base, bank.arguments(function).iter().copied());
        self.finish(bank, head);
    }
}
