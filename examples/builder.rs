//! Compiles a small language with value structs to native code, through the typed builder and the default host.
//!
//! `cargo run --release --example builder`

use std::collections::HashMap;

use exuvia::host::{ClassId, MethodId, Type};
use exuvia::ir::{Binary, Comparison, Error, FunctionBuilder, SourcePosition, Value, Variable};
use exuvia::module::{Class, Data, Instance, Module};

const PROGRAM: &str = "
(struct Complex (re num) (im num))
(fn step ((z Complex) (c Complex)) Complex
  (Complex (+ (- (* (. z re) (. z re)) (* (. z im) (. z im))) (. c re))
           (+ (* 2 (* (. z re) (. z im))) (. c im))))
(fn norm ((z Complex)) num (+ (* (. z re) (. z re)) (* (. z im) (. z im))))
(fn trips ((c Complex) (limit num)) num
  (let z c) (let n 0)
  (while (< n (if (< (norm z) 4) limit 0)) (set z (step z c)) (set n (+ n 1)))
  n)
(fn total ((limit num)) num
  (let sum 0) (let y -1)
  (while (< y 1)
    (let x -2)
    (while (< x 1) (set sum (+ sum (trips (Complex x y) limit))) (set x (+ x 0.0078125)))
    (set y (+ y 0.0078125)))
  sum)";

/// A word, or a list in brackets.
struct Term<'s> {
    word: &'s str,
    items: Vec<Term<'s>>,
    position: SourcePosition,
}

fn parse(source: &str) -> Vec<Term<'_>> {
    let mut open = vec![Vec::new()];
    for (line, text) in (1..).zip(source.lines()) {
        let is_bracket = |letter| letter == '(' || letter == ')';
        let pieces = text.split_whitespace().flat_map(|piece| piece.split_inclusive(is_bracket));
        let words = pieces.flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(is_bracket).len())));
        for word in words.filter(|word| !word.is_empty()) {
            let column = (word.as_ptr() as usize - text.as_ptr() as usize) as u32 + 1;
            let position = SourcePosition { file: "program".into(), line, column };
            let items = if word == ")" { open.pop().expect("an open list") } else { Vec::new() };
            let position = items.first().map_or(position, |first: &Term| first.position.clone());
            match word {
                "(" => open.push(Vec::new()),
                _ => open.last_mut().expect("an open list").push(Term { word, items, position }),
            }
        }
    }
    open.remove(0)
}

#[derive(Default)]
struct Scope<'s> {
    classes: HashMap<&'s str, ClassId>,
    functions: HashMap<&'s str, MethodId>,
    variables: HashMap<&'s str, Variable>,
}

impl<'s> Scope<'s> {
    fn ty(&self, term: &Term) -> Type {
        self.classes.get(term.word).map_or(Type::DOUBLE, |&class| Type::NonNull(class))
    }

    fn bind(&mut self, f: &mut FunctionBuilder, name: &'s str, value: Value) {
        let variable = f.variable(name, f.type_of(value).unwrap_or(Type::DOUBLE));
        f.set(variable, value);
        self.variables.insert(name, variable);
    }

    fn all(&mut self, f: &mut FunctionBuilder, terms: &[Term<'s>]) -> Vec<Value> {
        terms.iter().map(|term| self.expression(f, term)).collect()
    }

    /// The builder checks the types, and reports a mistake at the position that it was last given.
    fn expression(&mut self, f: &mut FunctionBuilder, term: &Term<'s>) -> Value {
        f.at(term.position.clone());
        let Some((head, rest)) = term.items.split_first() else {
            let Ok(number) = term.word.parse() else {
                let variable = *self.variables.entry(term.word).or_insert_with(|| f.variable(term.word, Type::DOUBLE));
                return f.get(variable);
            };
            return f.double(number);
        };
        let evaluated = match head.word {
            "let" | "set" => &rest[1..],
            "." | "if" => &rest[..1],
            "while" => &[],
            _ => rest,
        };
        let values = self.all(f, evaluated);
        f.at(term.position.clone());
        match head.word {
            "let" => self.bind(f, rest[0].word, values[0]),
            "set" => f.set(self.variables[rest[0].word], values[0]),
            "while" => drop(f.repeat(&[], |f, this, _| {
                let condition = self.expression(f, &rest[0]);
                f.leave_unless(this, condition);
                self.all(f, &rest[1..]);
                Vec::new()
            })),
            "if" => {
                return f
                    .if_else(values[0], &[Type::DOUBLE], |f, holds| self.all(f, &rest[2 - usize::from(holds)..][..1]))
                    [0];
            }
            "." => return f.field(values[0], rest[1].word),
            "<" => return f.compare(Comparison::Lt, values[0], values[1]),
            "+" => return f.binary(Binary::Add, values[0], values[1]),
            "-" => return f.binary(Binary::Sub, values[0], values[1]),
            "*" => return f.binary(Binary::Mul, values[0], values[1]),
            name if self.classes.contains_key(name) => return f.construct(self.classes[name], &values),
            name => return f.call(self.functions[name], &values).expect("every function has a result"),
        }
        f.double(0.0)
    }
}

/// Gives the compiled program, and its last function.
fn compile(source: &str) -> Result<(Instance, MethodId), Error> {
    let (module, mut scope, terms) = (Module::new()?, Scope::default(), parse(source));
    let mut bodies = Vec::new();
    for term in &terms {
        let (name, rest) = (term.items[1].word, &term.items[2..]);
        if term.items[0].word == "struct" {
            let fields = rest.iter().map(|field| (field.items[0].word, scope.ty(&field.items[1])));
            scope.classes.insert(name, module.add_class(Class::value(name, fields))?);
        } else {
            let parameters: Vec<_> = rest[0].items.iter().map(|parameter| scope.ty(&parameter.items[1])).collect();
            scope.functions.insert(name, module.declare_function(name, &parameters, Some(scope.ty(&rest[1]))));
            bodies.push((scope.functions[name], &rest[0].items, &rest[2..]));
        }
    }
    for &(function, parameters, body) in &bodies {
        let mut f = module.build(function);
        scope.variables.clear();
        for (parameter, value) in parameters.iter().zip(f.parameters().to_vec()) {
            scope.bind(&mut f, parameter.items[0].word, value);
        }
        let result = scope.all(&mut f, body).pop();
        f.return_value(result);
        module.define(f.finish()?)?;
    }
    Ok((module.compile(exuvia::Options::default())?, bodies[bodies.len() - 1].0))
}

/// What the program computes, in Rust.
fn expected(limit: usize) -> f64 {
    let grid = (0..256).flat_map(|y| (0..384).map(move |x| (f64::from(x) / 128.0 - 2.0, f64::from(y) / 128.0 - 1.0)));
    let orbit = |c: (f64, f64)| {
        std::iter::successors(Some(c), move |&(re, im)| Some((re * re - im * im + c.0, 2.0 * (re * im) + c.1)))
    };
    grid.map(|c| orbit(c).take(limit).take_while(|(re, im)| re * re + im * im < 4.0).count() as f64).sum()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (program, total) = compile(PROGRAM)?;
    let result = program.call(total, &[Data::Double(500.0)])?;
    println!("total(500) = {}, with {} bytes allocated", result.display(program.host()), program.bytes_allocated());
    assert_eq!((result, program.bytes_allocated()), (Data::Double(expected(500)), 0));

    let mistake = compile(&PROGRAM.replace("(step z c)", "(step z n)")).err().ok_or("the mistake was not found")?;
    println!("{mistake}");
    assert_eq!(mistake.to_string(), "program:9:52: argument 2 of `step` takes Complex, but this is double");
    Ok(())
}
