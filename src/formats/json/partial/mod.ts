// What `partials` needs of the JSON format.
export { PartialBuilder } from "./builder.ts";
export { guideOf } from "./type_guide.ts";
