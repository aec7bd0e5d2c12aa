//! TPTP's numbers and the operations on them.

use num_bigint::BigInt;
use num_rational::Ratio;

use super::Type;

/// Bounds the digits and the exponent of a numeral, since exact arithmetic on it is not linear.
const MOST_DIGITS: usize = 10_000;

/// An exact value. `1` and `1.0` differ in their type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub ty: Type,
    pub value: Ratio<BigInt>,
}

impl Number {
    pub fn whole(ty: Type, value: impl Into<BigInt>) -> Self {
        Self { ty, value: Ratio::from_integer(value.into()) }
    }

    /// Reads `12`, `-3/4` or `1.5e-3`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let too_long = || format!("a number passes the limit of {MOST_DIGITS} in its digits or its exponent");
        let integer = |digits: &str| match digits.len() {
            ..=MOST_DIGITS => digits.parse::<BigInt>().map_err(|_| format!("`{text}` is not a number")),
            _ => Err(too_long()),
        };
        if let Some((above, below)) = text.split_once('/') {
            let (above, below) = (integer(above)?, integer(below)?);
            if below == BigInt::ZERO {
                return Err(format!("`{text}` has a denominator of zero"));
            }
            return Ok(Self { ty: Type::RATIONAL, value: Ratio::new(above, below) });
        }
        if !text.contains(['.', 'e', 'E']) {
            return Ok(Self::whole(Type::INTEGER, integer(text)?));
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = integer(&[whole, fraction].concat())?;
        let exponent = exponent.parse::<i32>().ok().filter(|it| it.unsigned_abs() as usize <= MOST_DIGITS);
        let scale =
            Ratio::from_integer(BigInt::from(10)).pow(exponent.ok_or_else(too_long)? - fraction.len() as i32);
        Ok(Self { ty: Type::REAL, value: scale * digits })
    }

    /// The inverse of [`parse`](Self::parse), for a number that came from it.
    pub fn text(&self) -> String {
        let (above, below) = (self.value.numer(), self.value.denom());
        match self.ty {
            Type::INTEGER => above.to_string(),
            Type::RATIONAL => format!("{above}/{below}"),
            _ => {
                // The denominator divides a power of ten, and has a bit at least for each factor.
                let places = below.bits() as usize;
                let scaled = above * BigInt::from(10).pow(places as u32) / below;
                let digits = format!("{}{}", "0".repeat(places), scaled.magnitude());
                let (whole, fraction) = digits.split_at(digits.len() - places);
                let sign = if *above < BigInt::ZERO { "-" } else { "" };
                format!("{sign}{:0>1}.{:0<1}", whole.trim_start_matches('0'), fraction.trim_end_matches('0'))
            }
        }
    }
}

macro_rules! operations {
    ($($name:ident $keyword:literal $arity:literal),* $(,)?) => {
        /// All operands of an operation have one numeric type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Arithmetic { $($name),* }

        impl Arithmetic {
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword { $($keyword => Some(Self::$name),)* _ => None }
            }

            pub fn keyword(self) -> &'static str {
                match self { $(Self::$name => $keyword),* }
            }

            pub fn arity(self) -> usize {
                match self { $(Self::$name => $arity),* }
            }
        }
    };
}

operations! {
    Less "$less" 2, AtMost "$lesseq" 2, Greater "$greater" 2, AtLeast "$greatereq" 2,
    IsInteger "$is_int" 1, IsRational "$is_rat" 1,
    Minus "$uminus" 1, Absolute "$abs" 1, Sum "$sum" 2, Difference "$difference" 2, Product "$product" 2,
    Quotient "$quotient" 2,
    EuclideanQuotient "$quotient_e" 2, TruncatedQuotient "$quotient_t" 2, FlooredQuotient "$quotient_f" 2,
    EuclideanRemainder "$remainder_e" 2, TruncatedRemainder "$remainder_t" 2, FlooredRemainder "$remainder_f" 2,
    Floor "$floor" 1, Ceiling "$ceiling" 1, Truncate "$truncate" 1, Round "$round" 1,
    ToInteger "$to_int" 1, ToRational "$to_rat" 1, ToReal "$to_real" 1,
}

impl Arithmetic {
    pub fn result(self, operands: Type) -> Type {
        use Arithmetic::*;
        match self {
            Less | AtMost | Greater | AtLeast | IsInteger | IsRational => Type::BOOLEAN,
            ToInteger => Type::INTEGER,
            ToRational => Type::RATIONAL,
            ToReal => Type::REAL,
            Quotient if operands == Type::INTEGER => Type::RATIONAL,
            _ => operands,
        }
    }

    /// Whether its value is unspecified when its second operand is zero.
    pub fn divides(self) -> bool {
        let keyword = self.keyword();
        keyword.starts_with("$quotient") || keyword.starts_with("$remainder")
    }
}
