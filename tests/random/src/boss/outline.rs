//! A tree of states and regions, to any of which members can still be added.

use crate::braced;

#[derive(Clone, Copy, PartialEq)]
pub struct NodeId(usize);

impl NodeId {
    pub const MACHINE: Self = Self(0);
}

struct Node {
    name: String,
    head: String,
    parent: NodeId,
    members: Vec<String>,
    children: Vec<NodeId>,
    /// A comment for the line of its head.
    remark: &'static str,
}

pub struct Outline {
    nodes: Vec<Node>,
    /// How many states there are, with those that are inherited or written as members.
    pub states: usize,
}

impl Outline {
    pub fn new(head: &str) -> Self {
        let mut outline = Self {
            nodes: Vec::new(),
            states: 0,
        };
        outline.push(NodeId::MACHINE, "", head.to_owned());
        outline
    }

    fn push(&mut self, parent: NodeId, name: &str, head: String) -> NodeId {
        self.nodes.push(Node {
            name: name.to_owned(),
            head,
            parent,
            members: Vec::new(),
            children: Vec::new(),
            remark: "",
        });
        NodeId(self.nodes.len() - 1)
    }

    /// Adds a child. Its head is its keywords, its name and what it extends; `; ` parts its members.
    pub fn add(&mut self, parent: NodeId, head: &str, members: &str) -> NodeId {
        let mut words = head.split(' ');
        let keyword = words.find(|word| ["state", "region"].contains(word));
        self.states += usize::from(keyword == Some("state"));
        let node = self.push(parent, words.next().expect("a name"), head.to_owned());
        self.nodes[parent.0].children.push(node);
        self.extend(node, members);
        node
    }

    /// Adds members, parted by `; `, after those that the node has.
    pub fn extend(&mut self, node: NodeId, members: &str) {
        let lines = members.split("; ").flat_map(str::lines).map(str::to_owned);
        self.nodes[node.0].members.extend(lines);
    }

    pub fn remark(&mut self, node: NodeId, remark: &'static str) {
        self.nodes[node.0].remark = remark;
    }

    pub fn find(&self, name: &str) -> NodeId {
        let found = self.nodes.iter().position(|node| node.name == name);
        NodeId(found.expect("the node has been added"))
    }

    pub fn name(&self, node: NodeId) -> String {
        self.nodes[node.0].name.clone()
    }

    pub fn parent(&self, node: NodeId) -> NodeId {
        self.nodes[node.0].parent
    }

    /// The machine, with these lines first in it.
    pub fn text(&self, first: &[String]) -> String {
        self.lines(NodeId::MACHINE, first).join("\n") + "\n"
    }

    fn lines(&self, node: NodeId, first: &[String]) -> Vec<String> {
        let node = &self.nodes[node.0];
        let mut members = [first, &node.members].concat();
        members.extend(node.children.iter().flat_map(|&it| self.lines(it, &[])));
        let mut lines = braced(&node.head, members);
        lines[0] += node.remark;
        lines
    }
}

/// `head { members }`, as one member of several lines.
pub fn block(head: &str, members: &[String]) -> String {
    braced(head, members.to_vec()).join("\n")
}
