use logos::{FilterResult, Logos};
use premsel_logic::Operator;

/// A cause and its byte offset, before the file is known.
pub struct Fault {
    pub offset: usize,
    pub cause: String,
}

pub type Parsed<T> = Result<T, Box<Fault>>;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
#[logos(skip(r"%[^\r\n]*", allow_greedy = true))]
pub enum Lexeme {
    #[regex("[a-z][a-zA-Z0-9_]*")]
    Word,
    #[regex("[A-Z][a-zA-Z0-9_]*")]
    Variable,
    #[regex(r"\$\$?[a-zA-Z][a-zA-Z0-9_]*")]
    Defined,
    #[token("$true", |_| Operator::True)]
    #[token("$false", |_| Operator::False)]
    #[token("$ite", |_| Operator::IfThenElse)]
    #[token("$let", |_| Operator::Let)]
    Keyword(Operator),
    /// Another way to write a quoted name that starts with a capital.
    #[regex("`[A-Z][a-zA-Z0-9_]*")]
    Backquoted,
    // U+FFFD stands for bytes that were not UTF-8, and would make different names equal.
    #[regex(r"'([^'\\\r\n\u{fffd}]|\\[^\r\n])+'")]
    Quoted,
    #[regex(r#""([^"\\\r\n\u{fffd}]|\\[^\r\n])*""#)]
    Distinct,
    #[regex(r"[+-]?[0-9]+(/[0-9]+|(\.[0-9]+)?([eE][+-]?[0-9]+)?)")]
    Number,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token("-")]
    Dash,
    #[token("~", |_| Operator::Not)]
    #[token("&", |_| Operator::And)]
    #[token("|", |_| Operator::Or)]
    #[token("=>", |_| Operator::Implies)]
    #[token("<=", |_| Operator::ImpliedBy)]
    #[token("<=>", |_| Operator::Iff)]
    #[token("<~>", |_| Operator::Xor)]
    #[token("~|", |_| Operator::Nor)]
    #[token("~&", |_| Operator::Nand)]
    #[token("=", |_| Operator::Equal)]
    #[token("!=", |_| Operator::Unequal)]
    #[token("!", |_| Operator::Forall)]
    #[token("?", |_| Operator::Exists)]
    #[token("^", |_| Operator::Lambda)]
    #[token("!>", |_| Operator::ForallType)]
    #[token("?*", |_| Operator::ExistsType)]
    #[token("@+", |_| Operator::Choice)]
    #[token("@-", |_| Operator::Description)]
    #[token("@", |_| Operator::Apply)]
    #[token("!!", |_| Operator::ForallConstant)]
    #[token("??", |_| Operator::ExistsConstant)]
    #[token("@@+", |_| Operator::ChoiceConstant)]
    #[token("@@-", |_| Operator::DescriptionConstant)]
    #[token("@=", |_| Operator::EqualConstant)]
    #[token(">", |_| Operator::Arrow)]
    #[token("*", |_| Operator::Product)]
    #[token("+", |_| Operator::Union)]
    #[token(":", |_| Operator::Typed)]
    #[token(":=", |_| Operator::Assign)]
    #[token("==", |_| Operator::Identical)]
    #[token("<<", |_| Operator::Subtype)]
    #[token("-->", |_| Operator::Sequent)]
    Operator(Operator),
    #[regex(r"\{|\[\.\]|<\.>")]
    Modal,
    /// Between statements it is a comment, as E writes them. In a formula TPTP makes it a binder.
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Hash,
    #[token("/*", skip_block_comment)]
    UnclosedComment,
    Invalid,
    End,
}

fn skip_block_comment(lexer: &mut logos::Lexer<Lexeme>) -> FilterResult<(), ()> {
    match lexer.remainder().find("*/") {
        Some(length) => {
            lexer.bump(length + 2);
            FilterResult::Skip
        }
        None => FilterResult::Emit(()),
    }
}

/// The lexemes of a text, with one of lookahead.
pub struct Cursor<'a> {
    lexer: logos::Lexer<'a, Lexeme>,
    pub current: Lexeme,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, offset: usize) -> Self {
        let mut cursor = Self { lexer: Lexeme::lexer(text), current: Lexeme::End };
        cursor.lexer.bump(offset);
        cursor.advance();
        cursor
    }

    #[inline]
    pub fn advance(&mut self) {
        // The lexer would skip these too, but with a jump that the processor often mispredicts.
        if let [first, second, ..] = *self.lexer.remainder().as_bytes() {
            self.lexer.bump(usize::from(first == b' ') << usize::from(second == b' '));
        }
        self.current = self.lexer.next().map_or(Lexeme::End, |lexeme| lexeme.unwrap_or(Lexeme::Invalid));
    }

    #[inline]
    pub fn text(&self) -> &'a str {
        self.lexer.slice()
    }

    pub fn offset(&self) -> usize {
        self.lexer.span().start
    }

    #[inline]
    pub fn accept(&mut self, lexeme: Lexeme) -> bool {
        let is_there = self.current == lexeme;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub fn expect(&mut self, lexeme: Lexeme, expected: &str) -> Parsed<()> {
        if self.accept(lexeme) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    pub fn skip_hash_comments(&mut self) {
        while self.accept(Lexeme::Hash) {}
    }

    #[cold]
    pub fn fault(&self, cause: String) -> Box<Fault> {
        Box::new(Fault { offset: self.offset(), cause })
    }

    #[cold]
    pub fn unexpected(&self, expected: &str) -> Box<Fault> {
        let found: String = self.text().chars().take(40).collect();
        let rest_of_line = self.lexer.source()[self.offset()..].lines().next().unwrap_or_default();
        self.fault(match self.current {
            Lexeme::End => format!("the input ends where {expected} should follow; is it cut off?"),
            Lexeme::UnclosedComment => "this comment is never closed with `*/`".into(),
            Lexeme::Hash => {
                "within a formula `#` is a binder, which is not supported; for a comment, use `%`".into()
            }
            Lexeme::Modal => format!(
                "`{found}` starts a non-classical (modal) connective; only classical logic is supported"
            ),
            Lexeme::Invalid if rest_of_line.contains('\u{fffd}') => "this line is not UTF-8 text".into(),
            Lexeme::Invalid if found.starts_with(['\'', '"']) => {
                "these quotes are empty or never closed".into()
            }
            Lexeme::Invalid => {
                format!("the character {:?} has no meaning in TPTP", found.chars().next().unwrap_or(' '))
            }
            _ => format!("expected {expected}, found `{found}`"),
        })
    }
}
