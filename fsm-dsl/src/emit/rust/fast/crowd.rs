//! The call that defines `Crowd`, and comes to nothing without the runtime's feature `crowd`.

use super::super::literal::list;
use super::super::names::snake;
use super::super::printer::Printer;

impl Printer<'_> {
    /// Prints the call, for the machine's own module.
    pub fn crowd(&self, out: &mut String) {
        let fields = self.storage.fields.iter();
        let fields = list(fields.map(|field| format!("{}: {}", field.name, field.ty)));
        let inputs = self.module.interface.inputs.iter().map(|input| {
            let ty = self.machine.types.public_type(input.ty);
            format!("{}: {ty}", snake(&input.decl.name))
        });
        put!(
            out,
            "rt::crowd! {{ {} {} {{ {fields} }} Inputs {{ {} }} }}",
            if self.fast.is_some() {
                "tick_crowd_in_vectors"
            } else {
                "tick_crowd_in_turn"
            },
            self.module.type_name(),
            list(inputs),
        );
    }
}
