//! The handles by which the things in an arena are known.

use premsel_store::id;
use smallvec::SmallVec;

id!(Expr);
id!(FunctionId);
id!(Type);
id!(
    /// A type constructor with a name, such as `list` or `nat`.
    Constructor
);

pub type Exprs = SmallVec<Expr, 4>;
pub type Types = SmallVec<Type, 4>;

/// Every arena starts with these types.
impl Type {
    pub const KIND: Self = Self(0);
    pub const BOOLEAN: Self = Self(1);
    pub const INDIVIDUAL: Self = Self(2);
    pub const INTEGER: Self = Self(3);
    pub const RATIONAL: Self = Self(4);
    pub const REAL: Self = Self(5);
    pub const NO_ARGUMENTS: Self = Self(6);

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::INTEGER | Self::RATIONAL | Self::REAL)
    }

    /// Its name, if TPTP defines it.
    pub fn keyword(self) -> Option<&'static str> {
        ["$tType", "$o", "$i", "$int", "$rat", "$real"].get(self.index()).copied()
    }
}
