// The plan's pane. The order matters: notes go back in before the reader's place is restored.
import "./patch.js";
import "./notes.js";
import "./diagrams.js";
import "./place.js";
import "./selection.js";
import "./jumps.js";
