//! Spells out `Mish`, an activation that is common in networks for games and that the runtime lacks.

use rten_onnx::onnx::{GraphProto, NodeProto};

/// Replaces each `Mish` with its definition, `x * tanh(softplus(x))`.
pub fn expand(graph: &mut GraphProto) {
    for node in std::mem::take(&mut graph.node) {
        let is_standard = node.domain.as_deref().is_none_or(str::is_empty);
        match (node.op_type.as_deref(), &node.input[..], &node.output[..]) {
            (Some("Mish"), [x], [y]) if is_standard => {
                let (soft, gate) = (format!("{y}/Mish/Softplus"), format!("{y}/Mish/Tanh"));
                graph.node.push(operator("Softplus", &[x], &soft));
                graph.node.push(operator("Tanh", &[&soft], &gate));
                graph.node.push(operator("Mul", &[x, &gate], y));
            }
            _ => graph.node.push(node),
        }
    }
}

fn operator(kind: &str, inputs: &[&str], output: &str) -> NodeProto {
    NodeProto {
        op_type: Some(kind.to_owned()),
        input: inputs.iter().map(|&input| input.to_owned()).collect(),
        output: vec![output.to_owned()],
        ..NodeProto::default()
    }
}
