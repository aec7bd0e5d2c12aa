//! SMT-LIB text as a tree. Z3 nests a proof thousands deep, so this keeps its own stack.

use rustc_hash::FxHashMap;

pub enum Node<'a> {
    Atom(&'a str),
    /// The places of its items.
    List(Vec<usize>),
}

pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// What each name of a `let` stands for. Z3 uses no name twice.
    shared: FxHashMap<&'a str, usize>,
}

impl<'a> Tree<'a> {
    /// A list that is never closed is left out.
    pub fn parse(mut text: &'a str) -> Self {
        let (mut nodes, mut open) = (Vec::new(), vec![Vec::new()]);
        while let Some(first) = text.chars().next() {
            let length = match first {
                '|' => text[1..].find('|').map_or(text.len(), |end| end + 2),
                _ => text.find(|it: char| it.is_whitespace() || "()".contains(it)).unwrap_or(text.len()),
            };
            let token;
            (token, text) = text.split_at(length.max(first.len_utf8()));
            match first {
                '(' => open.push(Vec::new()),
                ')' => nodes.push(Node::List(open.pop().unwrap_or_default())),
                _ if !first.is_whitespace() => nodes.push(Node::Atom(token)),
                _ => {}
            }
            if let Some(items) = open.last_mut().filter(|_| first != '(' && !first.is_whitespace()) {
                items.push(nodes.len() - 1);
            }
        }
        let mut tree = Self { nodes, shared: FxHashMap::default() };
        let lets = (0..tree.nodes.len()).filter_map(|place| tree.call(place, "let")?.first());
        let binding = |&binding| match tree.items(binding) {
            &[name, value] => Some((tree.atom(name)?, value)),
            _ => None,
        };
        tree.shared = lets.flat_map(|&bindings| tree.items(bindings)).filter_map(binding).collect();
        tree
    }

    /// What a node stands for, past the `let`s around it.
    pub fn resolved(&self, mut place: usize) -> usize {
        // A sound text needs no more steps than this.
        for _ in 0..self.nodes.len() {
            let named = self.atom(place).and_then(|name| self.shared.get(name));
            match named.or_else(|| self.call(place, "let")?.last()) {
                Some(&next) => place = next,
                None => break,
            }
        }
        place
    }

    pub fn atom(&self, place: usize) -> Option<&'a str> {
        if let Node::Atom(text) = self.nodes[place] { Some(text) } else { None }
    }

    pub fn items(&self, place: usize) -> &[usize] {
        if let Node::List(items) = &self.nodes[place] { items } else { &[] }
    }

    /// The arguments, if it is a call of `name`.
    pub fn call(&self, place: usize, name: &str) -> Option<&[usize]> {
        let (&first, arguments) = self.items(place).split_first()?;
        (self.atom(first) == Some(name)).then_some(arguments)
    }
}
