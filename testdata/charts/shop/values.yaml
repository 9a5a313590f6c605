greeting: hello
image: example.org/shop:1
