//! An expression is a head and its operands.

use super::{Arena, Arithmetic, Expr, Exprs, FunctionId, Holds, Meaning, Number, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// It holds the number of its name. The variable itself is the node.
    Variable(u32),
    /// A function with its type arguments, applied to any number of operands.
    Call(FunctionId, Type),
    /// The first operand, which is no call, applied to the others.
    Apply,
    /// It holds the number of its value.
    Number(u32),
    Arithmetic(Arithmetic),
    True,
    False,
    Not,
    And,
    Or,
    Implies,
    Iff,
    Equal,
    Distinct,
    /// If this many operands all hold, then one of the others does.
    Sequent(u32),
    /// A condition, and the values if it holds and if it does not.
    Conditional,
    Tuple,
    /// One component of a tuple.
    Project(u32),
    /// A variable, its value, and the body.
    Let,
    /// This and the heads below have their variables as operands, and then the body.
    Forall,
    Exists,
    Lambda,
    Choice,
    Description,
}

impl Head {
    /// How many of its operands are the variables that it binds.
    #[inline]
    pub fn bound(self, operands: usize) -> usize {
        match self {
            Self::Let => 1,
            Self::Forall | Self::Exists | Self::Lambda | Self::Choice | Self::Description => operands - 1,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    head: Head,
    ty: Type,
    size: u32,
    holds: Holds,
}

impl Arena {
    #[inline]
    pub(super) fn push(&mut self, head: Head, ty: Type, operands: &[Expr]) -> Expr {
        let mut node = Node { head, ty, size: 1, holds: self.own_holds(head, ty) };
        let takes_terms = matches!(head, Head::Call(..) | Head::Apply | Head::Tuple | Head::Distinct);
        for operand in operands.iter().map(|operand| &self.nodes[operand.index()]) {
            node.size = node.size.saturating_add(operand.size);
            node.holds |= operand.holds;
            if takes_terms && operand.ty == Type::BOOLEAN {
                node.holds |= Holds::BOOLEAN_TERM;
            }
        }
        self.nodes.push(node);
        self.operands.push(operands);
        Expr::new(self.nodes.len() - 1)
    }

    #[inline]
    fn own_holds(&self, head: Head, ty: Type) -> Holds {
        let of_head = match head {
            Head::Variable(_) if ty == Type::BOOLEAN => Holds::VARIABLE | Holds::BOOLEAN_TERM,
            Head::Variable(_) => Holds::VARIABLE,
            Head::Call(function, Type::NO_ARGUMENTS) => match self.function(function).meaning {
                Meaning::Object | Meaning::Numeral(_) => Holds::OBJECT,
                Meaning::Plain | Meaning::Helper => Holds::empty(),
            },
            Head::Call(_, arguments) => Holds::TYPE_ARGUMENT | Holds::SORT | self.type_holds(arguments),
            Head::Sequent(_) => Holds::SEQUENT,
            Head::Let => Holds::LET,
            Head::Conditional => Holds::CONDITIONAL,
            Head::Choice | Head::Description => Holds::CHOICE,
            Head::Distinct => Holds::DISTINCT,
            _ => Holds::empty(),
        };
        of_head | self.type_holds(ty)
    }

    #[inline]
    pub fn head(&self, expr: Expr) -> Head {
        self.nodes[expr.index()].head
    }

    #[inline]
    pub fn operands(&self, expr: Expr) -> &[Expr] {
        &self.operands[expr.index()]
    }

    /// The head and a copy of the operands, for a caller that goes on to build.
    #[inline]
    pub fn open(&self, expr: Expr) -> (Head, Exprs) {
        (self.head(expr), Exprs::from(self.operands(expr)))
    }

    #[inline]
    pub fn type_of(&self, expr: Expr) -> Type {
        self.nodes[expr.index()].ty
    }

    /// The number of heads in it when written out.
    #[inline]
    pub fn size(&self, expr: Expr) -> usize {
        self.nodes[expr.index()].size as usize
    }

    #[inline]
    pub fn holds(&self, expr: Expr) -> Holds {
        self.nodes[expr.index()].holds
    }

    #[inline]
    pub fn is_variable(&self, expr: Expr) -> bool {
        matches!(self.head(expr), Head::Variable(_))
    }

    pub fn variable_name(&self, variable: Expr) -> &str {
        match self.head(variable) {
            Head::Variable(name) => &self.variable_names[name],
            head => unreachable!("{head:?} is no variable"),
        }
    }

    pub fn value(&self, number: u32) -> &Number {
        &self.numbers[number as usize]
    }

    /// The nodes and operands made so far, as a measure of work.
    pub fn weight(&self) -> usize {
        self.nodes.len() + self.operands.items().len()
    }

    /// Every part of an expression that holds one of `wanted`, wholes first. With no flags, every part.
    pub fn parts(&self, expr: Expr, wanted: Holds) -> impl Iterator<Item = Expr> {
        let is_wanted = move |expr: &Expr| wanted.is_empty() || self.holds(*expr).intersects(wanted);
        let mut pending: Vec<Expr> = Some(expr).filter(is_wanted).into_iter().collect();
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self.operands(next).iter().rev().copied().filter(is_wanted));
            Some(next)
        })
    }
}
