// Each view attaches itself to the page and to the cells that it shows.

import "./views/masthead.js";
import "./views/focus.js";
import "./views/notices.js";
import "./views/help.js";
import "./views/stage.js";
import "./views/dead-microphone.js";
import "./views/voice.js";
import "./views/wake-lock.js";
import "./views/push-to-talk.js";
import "./views/readiness.js";
import "./views/captions.js";
import "./views/composer.js";
import "./views/cards.js";
import "./views/saved.js";
import "./views/settings.js";
import "./views/backends.js";
import "./views/policy.js";
import { arrive } from "./views/account.js";

arrive();
