password: hunter2
level: info
