import { typeOfClass } from "./class_analysis.ts";
import { show } from "./mismatch.ts";
import type { Class } from "./shape.ts";
import type { StandardSchema } from "./standard_schema.ts";
import { TypeInformation } from "./type_information.ts";
import { asType } from "./as_type.ts";

/**
 * Carries a type that a class alone cannot name, such as `Tuple2<string, number>`. TypeScript erases `T`, so
 * a hint made without a type is `GENERIC`.
 */
export class TypeHint<T> {
  readonly #type: TypeInformation<T>;

  /** `type` must describe `T`. */
  constructor(type?: TypeLike<T>) {
    this.#type = type === undefined ? new TypeInformation({ kind: "GENERIC" }) : typeOf(type);
  }

  /** The type that the hint carries. */
  getTypeInfo(): TypeInformation<T> {
    return this.#type;
  }
}

/** Whatever describes `T`: a {@link TypeInformation}, a class, a {@link TypeHint} or a Standard Schema. */
export type TypeLike<T = unknown> = StandardSchema<T> | TypeHint<T> | Class<T>;

/** The static type that a {@link TypeLike} describes. */
export type Infer<Type> = Type extends TypeLike<infer T> ? T : never;

/** The {@link TypeInformation} behind any way of giving a type: Flink's `TypeInformation.of`. */
export function typeOf<T>(type: TypeLike<T>): TypeInformation<T> {
  if (type instanceof TypeHint) return type.getTypeInfo();
  // ArkType's schemas are functions, so this test comes before the one for a class.
  const described = asType(type);
  if (described) return described as TypeInformation<T>;
  if (typeof type === "function" && type.prototype) return typeOfClass(type) as TypeInformation<T>;
  throw new TypeError(`Expected a TypeInformation, class, TypeHint or Standard Schema, got ${show(type)}`);
}
