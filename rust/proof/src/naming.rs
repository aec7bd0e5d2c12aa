//! Gives each step of a derivation a unique name.

use premsel_problem::{Builder, Document, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::derivation::{Source, Step};

pub(crate) struct StepNamer {
    /// The names of steps, and of the problem's formulas that may yet become one.
    reserved: FxHashSet<String>,
    assigned: FxHashSet<String>,
    /// By prefix: the last number that was tried with it.
    counters: FxHashMap<String, usize>,
}

impl StepNamer {
    pub fn new<'a>(reserved: impl Iterator<Item = &'a str>) -> Self {
        let (assigned, counters) = Default::default();
        Self { reserved: reserved.map(String::from).collect(), assigned, counters }
    }

    /// A namer for further steps of a derivation, whose steps are at `positions` in `document`.
    pub fn resume(document: &Document, positions: impl Iterator<Item = u32>) -> Self {
        let namer = Self::new(positions.map(|position| document.name(position)));
        Self { assigned: namer.reserved.clone(), ..namer }
    }

    /// `prefix_1`, `prefix_2` and so on.
    pub fn make_numbered_name(&mut self, prefix: &str) -> String {
        let counter = self.counters.entry(prefix.into()).or_default();
        loop {
            *counter += 1;
            let name = format!("{prefix}_{counter}");
            if self.reserved.insert(name.clone()) && self.assigned.insert(name.clone()) {
                return name;
            }
        }
    }

    /// `name` itself, unless it is reserved.
    pub fn make_name(&mut self, name: &str) -> String {
        if self.reserved.insert(name.into()) { name.into() } else { self.make_numbered_name(name) }
    }

    /// Copies the formula at `position` of `problem` into `builder`. Later formulas of one name are numbered.
    pub fn import_input(
        &mut self,
        builder: &mut Builder,
        problem: &Document,
        position: u32,
        role: Role,
    ) -> Step {
        let (statement, own_name) = (problem.statement(position), problem.name(position));
        let is_first = self.assigned.insert(own_name.into());
        let name = if is_first { own_name.into() } else { self.make_numbered_name(own_name) };
        let formula = builder.bank().import(&problem.bank, statement.formula);
        let source = Source::Input { file: problem.source(position).0.into(), name: own_name.into() };
        Step::new(builder.push(&name, statement.dialect, role, formula), source)
    }
}
