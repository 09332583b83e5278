//! Models, rules and refutations, as certificates hold them.

use serde_json::{Value, json};

use crate::{f, model};

pub fn hats(profile: &str, knots: &str, d: usize, steps: usize) -> Value {
    model(profile, knots, d, json!({ "hats": { "steps": steps } }))
}

pub fn triangle() -> Value {
    hats("max(0,1-t)", "1", 1, 0)
}

pub fn wendland(profile: &str, knots: &str, d: usize, steps: usize, exponent: &str) -> Value {
    model(profile, knots, d, json!({ "wendland": { "steps": steps, "exponent": f(exponent) } }))
}

pub fn square(profile: &str, d: usize, factor: &str, root: Value) -> Value {
    model(profile, "1", d, json!({ "square": { "factor": factor, "root": root } }))
}

/// The triangle's transform is (exp(s) - 2 + exp(-s))/s^2.
pub fn triangle_root() -> Value {
    json!([["1/2", -1, "1"], ["-1/2", -1, "-1"]])
}

pub fn spectrum(profile: &str, knots: &str, d: usize, weights: &[&str]) -> Value {
    let weights = Vec::from_iter(weights.iter().map(|weight| f(weight)));
    model(profile, knots, d, json!({ "spectrum": { "weights": weights } }))
}

pub fn damped_wave(a: &str, b: &str, k: &str, d: usize) -> Value {
    let profile = format!("exp(-({a})*t)*(cos(({b})*t)+({k})*sin(({b})*t))");
    let criterion = json!({ "damped-wave": { "rate": f(a), "frequency": f(b), "skew": f(k) } });
    model(&profile, "", d, criterion)
}

pub fn radial(model: Value, scale: &str, feature: &str) -> Value {
    json!({ "radial": { "model": model, "scale": f(scale), "features": [f(feature)] } })
}

pub fn geodesic(model: Value, scale: &str) -> Value {
    json!({ "geodesic": { "model": model, "scale": f(scale) } })
}

pub fn threshold(model: Value, scale: &str) -> Value {
    json!({ "threshold": { "model": model, "scale": f(scale) } })
}

pub fn harmonic(d: u8, wave: Value) -> Value {
    json!({ "harmonic": { "dimension": d, "wave": wave, "tolerance": -16, "precision": 64 } })
}

pub fn bessel(d: u8, frequency: &str, reach: u8) -> Value {
    let wave = json!({ "frequency": frequency, "window": 2, "reach": reach, "level": "0" });
    harmonic(d, json!({ "bessel": wave }))
}

pub fn zonal(d: u8, degree: u16) -> Value {
    harmonic(d, json!({ "gegenbauer": { "degree": degree } }))
}
