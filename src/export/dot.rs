//! Graphviz's language. Control is red and data blue, as in Graal's tools.

use std::fmt::Write;

use super::{Picture, Role};

impl Picture {
    /// The graph in Graphviz's language, with a cluster for each block.
    pub fn to_dot(&self, title: &str) -> String {
        let title = quoted(&format!("{title} after {}", self.phase));
        let mut dot = format!("digraph {title} {{\n  label={title}; labelloc=t; fontname=monospace; newrank=true;\n");
        dot += "  node [shape=box, style=filled, fontname=monospace, fontsize=10, height=0.25];\n";
        let is_drawn = |&node: &usize| self.nodes[node].role != Role::Literal;
        for (index, block) in self.blocks.iter().enumerate() {
            let _ = writeln!(dot, "  subgraph cluster_{index} {{\n    label=\"\"; color=gray;");
            for node in block.nodes.clone().filter(is_drawn) {
                let (label, colour) = (quoted(&self.nodes[node].text), colour(self.nodes[node].role));
                let _ = writeln!(dot, "    n{node} [label={label}, fillcolor=\"{colour}\"];");
            }
            dot += "  }\n";
        }
        for (node, successors) in self.control_edges().into_iter().enumerate() {
            // An edge round a loop must not pull the header down.
            let mut edge = |from: usize, to: usize, style: &str| {
                let _ =
                    writeln!(dot, "  n{from} -> n{to} [{style}{}];", if from < to { "" } else { ", constraint=false" });
            };
            successors.into_iter().for_each(|next| edge(node, next, "color=\"#c0392b\", penwidth=2, weight=8"));
            for input in self.nodes[node].inputs.iter().copied().filter(is_drawn) {
                let is_state = self.nodes[node].role == Role::State || self.nodes[input].role == Role::State;
                edge(input, node, if is_state { "color=gray, style=dashed" } else { "color=\"#2471a3\"" });
            }
        }
        dot + "}\n"
    }
}

fn colour(role: Role) -> &'static str {
    match role {
        Role::Virtual => "#c8f0d0",
        Role::Allocation => "#ffb3a7",
        Role::Call => "#e3d0f5",
        Role::Begin | Role::Control => "#fde9c0",
        Role::Phi => "#d5e8f7",
        Role::State => "#eeeeee",
        Role::Literal | Role::Plain => "white",
    }
}

/// A label in which no escape sequence or entity has a meaning.
fn quoted(text: &str) -> String {
    let plain = text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, "?");
    format!("\"{plain}\"")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_end_its_label_or_escape_in_it() {
        assert_eq!(super::quoted("a\\N\"]; &lt;\n"), r#""a\\N\"]; &amp;lt;?""#);
    }
}
