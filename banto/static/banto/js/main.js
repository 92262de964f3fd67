import "./morph.js";
import "./live.js";
import "./forms.js";
import "./drafts.js";
import "./times.js";
import "./chat.js";
import "./split.js";
import "./menus.js";
