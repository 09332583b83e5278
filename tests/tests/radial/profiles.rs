//! A formula is read as a function of the distance only if it is one.

use check::harmonic::profile;

use crate::{f, statement};

#[test]
fn each_spelling_of_the_distance_is_read() {
    for (text, d, expected) in [
        ("r; (0,inf)^2", 2, "r"),
        ("r; (-inf,0]", 1, "r"),
        ("norm(x-y); R^3", 2, "r"),
        ("norm(y-x); R^n", 2, "r"),
        ("abs(x-y); R", 1, "r"),
        ("dim*r; R^3", 2, "3*r"),
        ("dim*r; R^n", 2, "2*r"),
        ("r; sphere^2", 2, "2*sin(r/2)"),
        ("norm(x-y); sphere^2", 2, "2*sin(r/2)"),
        ("dim*angle(y,x); sphere^n", 4, "5*r"),
        ("dot(x,y); sphere^2", 1, "cos(r)"),
    ] {
        assert_eq!(profile(&statement(text), d), Some(f(expected)), "{text}");
    }
}

#[test]
fn other_functions_of_the_points_have_no_profile() {
    for text in [
        "norm(x+y); R^2",
        "norm(x-x); R^2",
        "abs(x+y); R",
        "sum(abs(x-y)); R^2",
        "angle(x,y); R^2",
        "dot(x,y); R^2",
        "angle(x,x); sphere^2",
        "dot(x,-y); sphere^2",
    ] {
        assert_eq!(profile(&statement(text), 1), None, "{text}");
    }
}
