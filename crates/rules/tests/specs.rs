//! The values of options.

use std::time::Duration;

use torneio_rules::spec::{OptionValue, Options};

#[test]
fn a_time_is_read_in_either_case_and_never_overflows() {
    for (text, millis) in [("100MS", 100), ("5M", 300_000), ("1m 30s", 90_000), ("0.5s", 500)] {
        assert_eq!(Duration::parse(text), Some(Duration::from_millis(millis)), "{text}");
    }
    for text in [
        "18446744073709551615s 1000000000ns",
        "18446744 073709551 615s999999999ns1ns",
        "9999999999years",
        "10",
    ] {
        assert_eq!(Duration::parse(text), None, "{text}");
    }
}

#[test]
fn a_number_too_large_for_its_type_is_refused_with_the_range() {
    let spec = "a:n=99999999999999999999".parse().unwrap();
    let error = Options::new(&spec).number("n", 1u32, 1..=9, "").unwrap_err();
    assert!(error.to_string().ends_with("; it takes 1 to 9"), "{error}");
}

#[test]
fn minus_zero_is_zero() {
    let spec = "a:x=-0".parse().unwrap();
    let mut options = Options::new(&spec);
    options.value("x", 0.0, "").unwrap();
    assert_eq!(options.finish().unwrap().short, "a");
}
