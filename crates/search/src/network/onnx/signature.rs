//! Compares the inputs and outputs that a network declares with those that a game needs.

use rten_onnx::onnx::{DataType, Dimension, GraphProto, TypeProtoTensor, ValueInfoProto};
use torneio_rules::{Shape, excerpt};

/// The largest fixed batch size. Each evaluation of such a network costs a whole batch.
const LARGEST_BATCH: usize = 4096;

/// The batch size, if the network declares one. The outputs' shapes are left to a trial, since
/// exporters often declare them wrongly or not at all.
pub fn check(graph: &GraphProto, shape: Shape) -> Result<Option<usize>, String> {
    // Some exporters list the weights among the inputs.
    let is_weight = |it: &ValueInfoProto| graph.initializer.iter().any(|to| to.name == it.name);
    let inputs: Vec<_> = graph.input.iter().filter(|input| !is_weight(input)).collect();
    let outputs: Vec<_> = graph.output.iter().collect();
    let output = |wanted| outputs.iter().find(|output| name(output) == wanted);
    let (&[input], Some(policy), Some(value)) = (&inputs[..], output("policy"), output("value"))
    else {
        return Err(misnamed(&inputs, &outputs));
    };
    if name(input) != "planes" {
        return Err(misnamed(&inputs, &outputs));
    }
    for (role, end) in [("input", input), ("output", policy), ("output", value)] {
        let kind = tensor(end).and_then(|tensor| tensor.elem_type);
        if let Some(kind) = kind.filter(|&kind| kind != DataType::FLOAT) {
            let kind = kind.to_string().to_lowercase();
            return Err(format!("the {role} `{}` has the type {kind}", name(end)));
        }
    }
    let Some(declared) = tensor(input).and_then(|tensor| tensor.shape.as_ref()) else {
        return Ok(None);
    };
    let fits = |(axis, wanted)| length(axis).is_none_or(|length| length == wanted);
    let wanted = [shape.planes, shape.height, shape.width];
    if declared.dim.len() != 4 || !declared.dim[1..].iter().zip(wanted).all(fits) {
        let axes = listed(declared.dim.iter().map(|axis| match length(axis) {
            Some(length) => length.to_string(),
            None => excerpt(axis.dim_param.as_deref().unwrap_or("?")),
        }));
        return Err(format!("the input `planes` has the shape [{axes}]"));
    }
    match length(&declared.dim[0]) {
        Some(batch) if !(1..=LARGEST_BATCH).contains(&batch) => {
            Err(format!("the batch size is fixed at {batch}, not from 1 to {LARGEST_BATCH}"))
        }
        batch => Ok(batch),
    }
}

/// The number of planes, if the network declares it.
pub fn planes(graph: &GraphProto) -> Option<usize> {
    let input = graph.input.iter().find(|input| name(input) == "planes")?;
    length(tensor(input)?.shape.as_ref()?.dim.get(1)?)
}

fn misnamed(inputs: &[&ValueInfoProto], outputs: &[&ValueInfoProto]) -> String {
    let names = |role, ends: &[&ValueInfoProto]| {
        let names = listed(ends.iter().map(|end| format!("`{}`", excerpt(name(end)))));
        match ends.len() {
            0 => format!("no {role}"),
            1 => format!("the {role} {names}"),
            _ => format!("the {role}s {names}"),
        }
    };
    format!(
        "the network has {} and {}; `torch.onnx.export` takes their names as `input_names` and \
         `output_names`",
        names("input", inputs),
        names("output", outputs)
    )
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<String> = items.by_ref().take(8).collect();
    shown.extend(items.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

fn name(end: &ValueInfoProto) -> &str {
    end.name.as_deref().unwrap_or_default()
}

fn tensor(end: &ValueInfoProto) -> Option<&TypeProtoTensor> {
    end.r#type.as_ref()?.tensor_type.as_ref()
}

/// The length of an axis, if it is fixed.
fn length(axis: &Dimension) -> Option<usize> {
    axis.dim_value?.try_into().ok()
}
