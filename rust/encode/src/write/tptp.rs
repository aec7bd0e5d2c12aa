//! A theory as TPTP: FOF if it has no types, else TFF or THF with every type spelled out.

use premsel_logic::typed::{Expr, Former, FunctionId, Head, Holds, Meaning, Type, deeper};
use premsel_logic::{Operator, SymbolId, SymbolKind, TermId};
use premsel_problem::{Builder, Dialect, Document, Role};
use rustc_hash::FxHashMap;

use super::names::{self, Namer};
use crate::theory::{Origin, Source, Theory};

/// What is declared as a type constructor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    /// Without polymorphism, `list(nat)` is a constant.
    Whole(Type),
    Applied(Former, usize),
}

pub struct Writer<'a> {
    theory: &'a Theory,
    dialect: Dialect,
    has_polymorphism: bool,
    namer: Namer<'a>,
    builder: Builder,
    declarations: Vec<(SymbolId, TermId)>,
    statements: Vec<(String, Role, TermId)>,
    sorts: FxHashMap<Sort, SymbolId>,
    types: FxHashMap<Type, TermId>,
    functions: FxHashMap<FunctionId, SymbolId>,
    /// Those of the statement being written.
    variables: FxHashMap<Expr, TermId>,
    /// In a proof, the functions with ids below this are written as the user wrote them.
    users_functions: Option<usize>,
    /// Whether a symbol of the user's had to get another name.
    pub has_renamed: bool,
}

/// Also returns the names that functions have in it.
pub fn for_prover(theory: &Theory, is_higher_order: bool) -> (String, FxHashMap<FunctionId, String>) {
    let mut writer = Writer::new(theory, is_higher_order, Namer::Numbered(0));
    // SPASS skips a negated conjecture in FOF, and every prover settles for one conjecture of several.
    let mut denials = Vec::new();
    for (place, name) in names::for_prover(theory) {
        let formula = &theory.formulas[place];
        match &formula.origin {
            origin
                if origin.is_goal() && !theory.arena.holds(formula.expr).contains(Holds::TYPE_QUANTIFIER) =>
            {
                denials.push(formula.expr);
            }
            Origin::Stated(Source::Premise(_)) | Origin::Helper { .. } => {
                writer.assert(name, Role::AXIOM, formula.expr)
            }
            Origin::Stated(_) => writer.assert(name, Role::HYPOTHESIS, formula.expr),
        }
    }
    writer.conjecture("g0".into(), Role::CONJECTURE, &denials);
    let symbols = &writer.builder.bank().symbols;
    let names = writer.functions.iter().map(|(&id, &symbol)| (id, symbols.name(symbol).into())).collect();
    (writer.finish(), names)
}

impl<'a> Writer<'a> {
    pub fn new(theory: &'a Theory, is_higher_order: bool, namer: Namer<'a>) -> Self {
        let dialect = match is_higher_order {
            true => Dialect::Thf,
            false if theory.holds(Holds::SORT | Holds::BOOLEAN_TERM) => Dialect::Tff,
            false => Dialect::Fof,
        };
        let (declarations, statements, sorts, types, functions, variables) = Default::default();
        let (has_polymorphism, builder) = (theory.holds(Holds::POLYMORPHISM), Builder::new(""));
        Self {
            theory,
            dialect,
            has_polymorphism,
            namer,
            builder,
            declarations,
            statements,
            sorts,
            types,
            functions,
            variables,
            users_functions: None,
            has_renamed: false,
        }
    }

    /// It writes formulas one by one, which are to stand beside the user's own.
    pub fn for_proof(
        theory: &'a Theory,
        dialect: Dialect,
        has_polymorphism: bool,
        users_functions: usize,
        namer: Namer<'a>,
    ) -> Self {
        Self {
            dialect,
            has_polymorphism,
            users_functions: Some(users_functions),
            ..Self::new(theory, false, namer)
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Converts an expression to a term of the writer's bank.
    pub fn convert(&mut self, expr: Expr) -> TermId {
        self.variables.clear();
        self.term(expr)
    }

    /// The builder that owns the converted terms.
    pub fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    /// The symbol that a function was converted to, if it occurred.
    pub fn get_symbol(&self, function: FunctionId) -> Option<SymbolId> {
        self.functions.get(&function).copied()
    }

    /// Declares the converted symbols that `problem` does not declare, and returns the builder.
    pub fn declare_symbols(mut self, problem: &Document) -> Builder {
        let symbols = &self.builder.bank().symbols;
        self.declarations.retain(|&(symbol, _)| {
            let same = problem.bank.symbols.find(symbols.kind(symbol), symbols.name(symbol));
            same.is_none_or(|same| problem.declarations(same).is_empty())
        });
        self.push_declarations("new_type");
        self.builder
    }

    pub fn assert(&mut self, name: String, role: Role, formula: Expr) {
        self.variables.clear();
        let formula = self.term(formula);
        self.statements.push((name, role, formula));
    }

    /// States that not all of `denials` hold, if there are any.
    pub fn conjecture(&mut self, name: String, role: Role, denials: &[Expr]) {
        self.variables.clear();
        let arena = &self.theory.arena;
        let claim = |&denial: &Expr| match arena.head(denial) {
            Head::Not => self.term(arena.operands(denial)[0]),
            _ => {
                let denial = self.term(denial);
                self.builder.operation(Operator::Not, &[denial])
            }
        };
        let claims: Vec<_> = denials.iter().map(claim).collect();
        if let Some(claim) = self.joined(Operator::Or, &claims) {
            self.statements.push((name, role, claim));
        }
    }

    pub fn finish(mut self) -> String {
        if self.statements.is_empty() {
            // SPASS refuses an empty file.
            self.statements.push(("h0".into(), Role::AXIOM, self.builder.operation(Operator::True, &[])));
        }
        self.push_declarations("type");
        for (name, role, formula) in &self.statements {
            self.builder.push(name, self.dialect, *role, *formula);
        }
        let document = self.builder.finish();
        premsel_tptp::print(
            &document,
            (0..).zip(document.statements().iter().map(|statement| statement.role)),
        )
    }

    fn push_declarations(&mut self, name_prefix: &str) {
        for (number, &(symbol, sort)) in self.declarations.iter().enumerate() {
            let declared = self.builder.bank().apply(symbol, &[]);
            let typing = self.builder.operation(Operator::Typed, &[declared, sort]);
            self.builder.push(&format!("{name_prefix}_{number}"), self.dialect, Role::TYPE, typing);
        }
    }

    fn joined(&mut self, operator: Operator, parts: &[TermId]) -> Option<TermId> {
        if parts.len() > 1 { Some(self.builder.operation(operator, parts)) } else { parts.first().copied() }
    }

    fn keyword(&mut self, keyword: &str) -> TermId {
        self.builder.term(SymbolKind::Defined, keyword, &[])
    }

    fn mapping(&mut self, parameters: &[TermId], result: TermId) -> TermId {
        if self.dialect == Dialect::Thf {
            return parameters
                .iter()
                .rfold(result, |to, &from| self.builder.operation(Operator::Arrow, &[from, to]));
        }
        let product = self.joined(Operator::Product, parameters);
        product.map_or(result, |from| self.builder.operation(Operator::Arrow, &[from, result]))
    }

    fn symbol(&mut self, letter: char, name: &str, is_users: bool) -> SymbolId {
        let given = self.namer.name(letter, name, is_users);
        self.has_renamed |= is_users && given != name;
        self.builder.bank().symbols.intern(SymbolKind::Plain, &given)
    }

    /// The type of a term. In first-order logic, truth values and functions are uninterpreted sorts.
    fn ty(&mut self, ty: Type) -> TermId {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let (arena, is_higher_order) = (&self.theory.arena, self.dialect == Dialect::Thf);
        let is_built_in = !self.theory.opaque.contains(&ty) && (ty != Type::BOOLEAN || is_higher_order);
        let term = match (arena.former(ty), ty.keyword()) {
            (_, Some(keyword)) if is_built_in => self.keyword(keyword),
            (Former::Variable(variable), _) => self.variable(variable),
            (Former::Function, _) if is_higher_order => {
                let parts = self.types(arena.type_parts(ty));
                self.builder.operation(Operator::Arrow, &parts)
            }
            (former, _) if self.has_polymorphism => {
                let parts = self.types(arena.type_parts(ty));
                self.sort(Sort::Applied(former, parts.len()), former, &parts)
            }
            (former, _) => self.sort(Sort::Whole(ty), former, &[]),
        };
        // Variables are named anew in each statement.
        if arena.is_ground(ty) {
            self.types.insert(ty, term);
        }
        term
    }

    fn types(&mut self, types: &[Type]) -> Vec<TermId> {
        types.iter().map(|&ty| deeper(|| self.ty(ty))).collect()
    }

    fn sort(&mut self, sort: Sort, former: Former, parts: &[TermId]) -> TermId {
        if !self.sorts.contains_key(&sort) {
            let symbol = match former {
                Former::Named(constructor) => {
                    self.symbol('s', self.theory.arena.constructor(constructor).0, true)
                }
                _ => self.symbol('s', &format!("{former:?}").to_lowercase(), false),
            };
            let kind = self.keyword("$tType");
            let declared = self.mapping(&vec![kind; parts.len()], kind);
            self.declarations.push((symbol, declared));
            self.sorts.insert(sort, symbol);
        }
        self.builder.bank().apply(self.sorts[&sort], parts)
    }

    /// Whether `ty` has a part that is written as a new sort.
    fn is_type_lowered(&self, ty: Type) -> bool {
        let arena = &self.theory.arena;
        arena.former(ty) == Former::Tuple
            || self.theory.opaque.contains(&ty)
            || arena.type_parts(ty).iter().any(|&part| deeper(|| self.is_type_lowered(part)))
    }

    fn function(&mut self, id: FunctionId) -> SymbolId {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        let (arena, function) = (&self.theory.arena, self.theory.arena.function(id));
        let is_object = names::kind(function) != SymbolKind::Plain;
        if is_object && self.users_functions.is_some() && !self.dialect.is_typed() {
            return self.builder.bank().symbols.intern(names::kind(function), &function.name);
        }
        // In a proof, a name of the problem keeps the type that the problem gives it.
        let has_new_type = self
            .users_functions
            .is_some_and(|count| id.index() >= count || self.is_type_lowered(function.ty));
        let symbol = self.symbol('f', &function.name, function.meaning == Meaning::Plain && !has_new_type);
        self.has_renamed |= is_object;
        if self.dialect.is_typed() {
            let outer = std::mem::take(&mut self.variables);
            let mut operands: Vec<_> = function.type_parameters.iter().map(|&it| self.variable(it)).collect();
            let (parameters, result) = arena.uncurried(function.ty, function.arity);
            let result = if arena.is_predicate(id) { self.keyword("$o") } else { self.ty(result) };
            let parameters = self.types(&parameters);
            operands.push(self.mapping(&parameters, result));
            let declared = self.joined(Operator::ForallType, &operands).unwrap_or(result);
            self.declarations.push((symbol, declared));
            self.variables = outer;
        }
        *self.functions.entry(id).or_insert(symbol)
    }

    fn variable(&mut self, variable: Expr) -> TermId {
        if let Some(&known) = self.variables.get(&variable) {
            return known;
        }
        let sort = self.dialect.is_typed().then(|| self.ty(self.theory.arena.type_of(variable)));
        let name = self.namer.variable(self.theory.arena.variable_name(variable), self.variables.len());
        let term = self.builder.variable(&name, sort);
        *self.variables.entry(variable).or_insert(term)
    }

    fn term(&mut self, expr: Expr) -> TermId {
        let arena = &self.theory.arena;
        let (head, mut operands) = (arena.head(expr), Vec::new());
        let symbol = match head {
            Head::Variable(_) => return self.variable(expr),
            Head::Number(number) => {
                return self.builder.term(SymbolKind::Number, &arena.value(number).text(), &[]);
            }
            Head::Call(function, types) => {
                operands = self.types(arena.type_parts(types));
                self.function(function)
            }
            Head::Arithmetic(operation) => {
                self.builder.bank().symbols.intern(SymbolKind::Defined, operation.keyword())
            }
            _ => operator(head).symbol(),
        };
        operands.extend(arena.operands(expr).iter().map(|&operand| deeper(|| self.term(operand))));
        self.builder.bank().apply(symbol, &operands)
    }
}

fn operator(head: Head) -> Operator {
    match head {
        Head::True => Operator::True,
        Head::False => Operator::False,
        Head::Not => Operator::Not,
        Head::And => Operator::And,
        Head::Or => Operator::Or,
        Head::Implies => Operator::Implies,
        Head::Iff => Operator::Iff,
        Head::Equal => Operator::Equal,
        Head::Forall => Operator::Forall,
        Head::Exists => Operator::Exists,
        Head::Lambda => Operator::Lambda,
        Head::Apply => Operator::Apply,
        _ => unreachable!("a pass has removed {head:?}"),
    }
}
