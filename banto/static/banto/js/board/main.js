import "./filters.js";
import "./columns.js";
import "./moving.js";
