//! Each pass takes one construct out of a theory, and says whether its models survive that.

pub mod application;
pub mod arithmetic;
pub mod booleans;
pub mod choice;
pub mod conditionals;
pub mod distinct;
pub mod extensionality;
mod folding;
pub mod guards;
pub mod induction;
mod instances;
pub mod lambdas;
pub mod lets;
pub mod long_numbers;
pub mod monomorphise;
pub mod objects;
pub mod rationals;
pub mod repeats;
pub mod sequents;
pub mod tuples;
pub mod type_quantifiers;
pub mod variables;
