apiVersion: v2
name: tied
version: 1.0.0
