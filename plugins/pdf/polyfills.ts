// What PDF.js takes for granted and Node 20 lacks. Import this before it. Newer versions of Node keep their own.
import "core-js/actual/array-buffer/transfer-to-fixed-length.js";
import "core-js/actual/iterator/index.js";
import "core-js/actual/set/intersection.js";
