// Unwinds through functions that have something to drop.
struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        print!(".");
    }
}

#[inline(never)]
fn fails(i: usize) {
    if i % 2 == 1 {
        panic!("odd");
    }
}

#[inline(never)]
fn toward_panic(i: usize) {
    let _guard = Guard;

    fails(i);
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));

    let caught = (0..40).filter(|&i| std::panic::catch_unwind(|| toward_panic(i)).is_err());

    println!("{}", caught.count());
}
