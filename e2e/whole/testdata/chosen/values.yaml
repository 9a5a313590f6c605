password: ""
devices: ""
