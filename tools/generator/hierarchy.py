"""Chooses a program's classes and their fields."""

from .model import BOXES, INT, OBJECT, Type, Variable, World


def choose_classes(world: World) -> None:
    interface = Type("Face", "abstract")
    sealed = Type("Sum", "abstract", [interface])
    base = Type("Base", "abstract", [interface], [Variable("inherited", world.primitive(), is_final=True)])
    values = [Type(f"V{index}", "value", [interface]) for index in range(max(2, world.some(3, 6)))]
    for index, value in enumerate(values):
        if index == 0 or (index > 2 and world.chance(0.4)):
            _extend(value, base)
        else:
            value.is_record = world.chance(0.7)
            value.supertypes += [sealed] * (index <= 2 or world.chance(0.4))
    world.random.shuffle(values)

    objects = [Type(f"N{index}", "identity", [interface]) for index in range(max(1, world.some(1, 3)))]
    late = [Type("LateNode", "identity", is_late=True), Type("LateValue", "value", is_late=True)]
    if world.chance(0.3):
        _extend(objects[0], base)
    if len(objects) > 1 and world.chance(0.6):
        _extend(objects[1], objects[0])
    _extend(late[0], world.pick(objects))
    _extend(late[1], base)
    world.classes = [interface, sealed, base, *values, *objects, *world.random.sample(late, world.some(2, 2))]

    elements = [INT, world.primitive(), *world.random.sample(values, 2), world.pick([*objects, *BOXES])]
    elements += [OBJECT, world.pick([interface, sealed, base])]
    if world.is_small:
        elements = world.random.sample(elements, 2)
    # An array of a sealed type can be flat if its few members hold only a few numbers.
    plain = [it for it in values if it.is_a(sealed)] * world.chance(0.2)
    elements += [sealed] * bool(plain)
    world.arrays = [Type(f"{it.name}[]", "array", element=it) for it in dict.fromkeys(elements)]
    if world.chance(0.3):
        inner = world.pick(world.arrays)
        world.arrays.append(Type(f"{inner.name}[]", "array", element=inner))
    _choose_value_fields(world, [*values, late[1]])
    for value in plain:
        numbers = [world.primitive() for _ in range(world.between(0, 2))]
        value.fields = [Variable(world.fresh("f"), it, is_final=True) for it in numbers]
    for holder in [*objects, late[0]]:
        types = [world.primitive()] + [world.variable("f").type for _ in range(world.between(0, 4))]
        finals = [False] + [world.chance(0.25) for _ in types[1:]]
        holder.fields = [
            Variable(world.fresh("f"), it, it.is_reference, final) for it, final in zip(types, finals, strict=True)
        ]


def _extend(subclass: Type, superclass: Type) -> None:
    subclass.superclass = superclass
    subclass.supertypes = [superclass, *superclass.supertypes]


def _choose_value_fields(world: World, values: list[Type]) -> None:
    """At most one leaf of a value may hold values of any depth, or `==` would take exponential time."""
    unbounded: list[Type] = []
    for index, value in enumerate(values):
        for _ in range(world.pick([0, 1, 1, 2, 2, 2, 3, 3, 4, 9])):
            held = world.primitive()
            if world.chance(0.5):
                held = world.pick(values[: index + 1]) if world.chance(0.5) else world.reference()
            if held.is_late:
                continue
            is_forward = held.kind == "abstract" or held in values[index:]
            if is_forward or held in unbounded:
                if value in unbounded:
                    continue
                unbounded.append(value)
            is_nullable = is_forward or held.kind in ("identity", "array") or (held.is_reference and world.chance(0.4))
            value.fields.append(Variable(world.fresh("f"), held, is_nullable, is_final=True))
