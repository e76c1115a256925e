// The figures that scanning and training must agree on. training/constants.py reads the same file.
import constants from "../../models/constants.json" with { type: "json" };

export const CONSTANTS = constants;
