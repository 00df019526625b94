// tap puts its coverage loader into every process that a test starts, which doubles their start-up time and makes
// them write files of its own. Servers and commands under test must run as they do for users.
import processOnSpawn from 'process-on-spawn';

processOnSpawn.removeAllListeners();
delete process.env.NODE_OPTIONS;
