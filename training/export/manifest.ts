// Seals a model folder with its feature version and checksums: node manifest.js FOLDER
import { writeManifest } from "../../src/models/checksums.js";

writeManifest(process.argv[2] ?? "models");
