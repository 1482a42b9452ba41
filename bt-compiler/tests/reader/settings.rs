use bt_compiler::tbt::setting::{double, flag, integer, number, position};

#[test]
fn numbers() {
    for (text, value) in [
        ("0.5", 0.5),
        ("0,5", 0.5),
        (" +.5 ", 0.5),
        ("5e-1", 0.5),
        ("2,5E3", 2500.0),
        ("−2", -2.0),
        ("1.000", 1.0),
        ("0,125", 0.125),
        ("1,2500", 1.25),
        ("1024,125", 1024.125),
    ] {
        assert_eq!(number(text), Ok(value), "{text}");
        assert_eq!(double(text), Ok(value.into()), "{text}");
    }
}

#[test]
fn what_is_no_number_says_why() {
    for (text, cause) in [
        ("1,000", "write `1000` or `1.000`"),
        ("-12,500", "write `-12500` or `-12.500`"),
        ("1,000.5", "thousands separators"),
        ("1.000,5", "thousands separators"),
        ("1,000,000", "thousands separators"),
        ("NaN", "NaN and infinity"),
        ("-inf", "NaN and infinity"),
        ("1e39", "too large"),
        ("", "empty"),
        ("2s", "not a plain number"),
        ("1 000", "not a plain number"),
        ("fast", "not a number"),
    ] {
        let error = number(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert_eq!(double("1e39"), Ok(1e39));
}

#[test]
fn integers() {
    assert_eq!(integer("18446744073709551615"), Ok(u64::MAX.into()));
    assert_eq!(integer("-3,0"), Ok(-3));
    assert_eq!(integer("1e3"), Ok(1000));
    assert_eq!(integer("2.5").unwrap_err(), "it is not a whole number");
    assert_eq!(
        integer("9007199254740993.0").unwrap_err(),
        "it is too large"
    );
    assert!(integer("1,000").unwrap_err().contains("ambiguous"));
}

#[test]
fn flags() {
    let read = ["true", "TRUE", "1", "False", "0"].map(|text| flag(text).unwrap());
    assert_eq!(read, [true, true, true, false, false]);
    assert!(flag("yes").is_err() && flag("2").is_err() && flag("").is_err());
}

#[test]
fn positions() {
    for text in [
        "4 0 -2",
        "4, 0, -2",
        "4,0,-2",
        "(4; 0; -2)",
        "[4 , 0 ,\t-2e0]",
    ] {
        assert_eq!(position(text), Ok([4.0, 0.0, -2.0]), "{text}");
    }
    for text in ["0,5 0 1,5", "0,5, 0, 1,5", "0,5;0;1,5", "0.5,0,1.5"] {
        assert_eq!(position(text), Ok([0.5, 0.0, 1.5]), "{text}");
    }
    for text in ["", "4", "4 0", "4 0 -2 1", "1,5 2", "1,5,0,2"] {
        assert!(
            position(text).unwrap_err().contains("three numbers"),
            "{text}"
        );
    }
    assert!(
        position("0 1,000 0")
            .unwrap_err()
            .contains("its y, its comma is ambiguous")
    );
}
