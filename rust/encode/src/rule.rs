//! A formula read as "for all these variables, if these conditions hold, then this does".

use premsel_logic::typed::{Arena, Expr, Head};

pub struct Rule {
    pub variables: Vec<Expr>,
    pub conditions: Vec<Expr>,
    pub conclusion: Expr,
}

impl Rule {
    pub fn of(arena: &Arena, formula: Expr) -> Self {
        let mut rule = Self { variables: Vec::new(), conditions: Vec::new(), conclusion: formula };
        loop {
            rule.conclusion = match (arena.head(rule.conclusion), arena.operands(rule.conclusion)) {
                (Head::Forall, [variables @ .., body]) => {
                    rule.variables.extend(variables);
                    *body
                }
                (Head::Implies, &[condition, conclusion]) => {
                    rule.add_condition(arena, condition);
                    conclusion
                }
                _ => return rule,
            };
        }
    }

    fn add_condition(&mut self, arena: &Arena, condition: Expr) {
        let mut pending = vec![condition];
        while let Some(part) = pending.pop() {
            match arena.head(part) {
                Head::And => pending.extend(arena.operands(part).iter().rev()),
                _ => self.conditions.push(part),
            }
        }
    }

    /// The implication, with the variables free.
    pub fn body(&self, arena: &mut Arena) -> Expr {
        let condition = arena.make(Head::And, &self.conditions);
        arena.implies(condition, self.conclusion)
    }
}
