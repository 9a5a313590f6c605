apiVersion: v2
name: resumed
version: 1.0.0
